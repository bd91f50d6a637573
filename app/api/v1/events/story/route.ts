import { z } from "zod";
import { route } from "@/app/_server/route";
import { UserError } from "@/lib/base/errors";
import { conclusionSchema } from "@/lib/model/story";
import { tellStory } from "@/lib/services/evidence/story";

export const GET = route(
  {
    summary: "What became of one proposal or message, with its events",
    roles: ["auditor"],
    query: z.strictObject({ id: z.string().describe("A proposal, token id, content hash, message id or recipient") }),
    response: z.object({
      conclusion: conclusionSchema,
      also: z.array(conclusionSchema),
      events: z.array(z.looseObject({})),
    }),
  },
  ({ store, query, now }) => {
    const story = tellStory(store.db, store.config(), query.id, now);
    if (!story) throw new UserError("No event has this id.", 404);
    return story;
  },
);
