import { z } from "zod";
import { route } from "@/app/_server/route";
import { whenWritable } from "@/db/write-lock";
import { setFreeze } from "@/lib/services/gate/freeze";
import { isFrozen } from "@/lib/store/freeze-file";

const state = z.strictObject({ frozen: z.boolean() });

export const GET = route(
  { summary: "Whether sending is frozen", roles: ["agent", "auditor"], response: state },
  ({ store }) => ({ frozen: isFrozen(store.dir) }),
);

export const POST = route(
  {
    summary: "Freeze or unfreeze every external send",
    roles: ["owner"],
    body: state,
    response: state,
    needsNoLock: true,
  },
  ({ store, body, caller }) => {
    const change = () => ({ frozen: setFreeze(store, body.frozen, caller.name, Date.now()).frozen });
    return body.frozen ? change() : whenWritable(store.db, change);
  },
);
