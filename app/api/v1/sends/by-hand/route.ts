import { z } from "zod";
import { route } from "@/app/_server/route";
import { markByHand } from "@/lib/services/gate/by-hand";

export const POST = route(
  {
    summary: "Mark a group of sends as written by hand, or take that back",
    roles: [],
    body: z.strictObject({
      group: z.string().min(1).describe("The `group` in a send event's data"),
      by_hand: z.boolean().default(true),
      note: z.string().trim().max(4000).optional(),
    }),
    response: z.object({ group: z.string(), by_hand: z.boolean(), sends: z.int() }),
  },
  ({ store, body, caller, now }) => ({
    group: body.group,
    by_hand: body.by_hand,
    sends: markByHand(store.db, body, caller.name, now),
  }),
);
