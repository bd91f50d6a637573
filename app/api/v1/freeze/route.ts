import { z } from "zod";
import { route } from "@/app/_server/route";
import { setFreeze } from "@/lib/services/gate/freeze";
import { isFrozen } from "@/lib/services/gate/freeze-file";

const state = z.strictObject({ frozen: z.boolean() });

export const GET = route(
  { summary: "Whether sending is frozen", roles: ["agent", "auditor"], response: state },
  ({ store }) => ({ frozen: isFrozen(store.dir) }),
);

export const POST = route(
  { summary: "Freeze or unfreeze every external send", roles: ["owner"], body: state, response: state },
  ({ store, body, caller, now }) => ({ frozen: setFreeze(store, body.frozen, caller.name, now).frozen }),
);
