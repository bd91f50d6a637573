import { z } from "zod";
import { route } from "@/app/_server/route";
import { TRUTHS } from "@/lib/model/events/verdicts";
import { labelProposal } from "@/lib/services/spot-checks/item";
import { inclusionChance } from "@/lib/services/spot-checks/sample";

export const POST = route(
  {
    summary: "Say whether a proposal was really good or bad",
    roles: ["owner"],
    body: z.strictObject({ proposal: z.string().min(1), truth: z.enum(TRUTHS) }),
    response: z.object({ event: z.int() }),
  },
  ({ store, body, caller, now }) => ({
    event: labelProposal(
      store.db,
      { ...body, by: caller.name, inclusion: inclusionChance(store.db, body.proposal) },
      now,
    ),
  }),
);
