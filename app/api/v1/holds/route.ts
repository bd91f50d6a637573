import { z } from "zod";
import { route } from "@/app/_server/route";
import { heldKeys } from "@/lib/figures/findings/new-writers";
import { decideHold, holdDecision } from "@/lib/services/access/holds";

const heldKey = z.object({ key: z.string(), count: z.int(), feeds: z.array(z.string()) });

export const GET = route(
  {
    summary: "List the new writer keys whose rows are held",
    roles: ["auditor"],
    response: z.object({ holds: z.array(heldKey) }),
  },
  ({ store }) => ({ holds: heldKeys(store.db, store.config()) }),
);

export const POST = route(
  {
    summary: "Accept a new writer key, or retract its held rows",
    roles: ["owner"],
    body: holdDecision,
    response: heldKey,
  },
  ({ store, caller, body, now }) => decideHold(store, body, now, caller.name),
);
