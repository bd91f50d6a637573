import { route } from "@/app/_server/route";
import { UserError } from "@/lib/base/errors";
import { eventViews } from "@/lib/figures/evidence/event-view";
import { inclusionProof } from "@/lib/services/proof/inclusion";

export const GET = route(
  { summary: "One event, with its leaf and inclusion proof", roles: ["auditor"] },
  ({ store, params }) => {
    const [event] = eventViews(store.db, [Number(params.seq)]);
    if (!event) throw new UserError(`There is no event ${params.seq}.`, 404);
    return { ...event, ...inclusionProof(store.db, event.seq) };
  },
);
