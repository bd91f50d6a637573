import { route } from "@/app/_server/route";
import { spotCheckQuery, spotChecks } from "@/lib/services/spot-checks/sample";

export const GET = route(
  {
    summary: "A week's random sample of proposals to label. Each verdict is withheld until its label is given.",
    roles: ["auditor"],
    query: spotCheckQuery.strict(),
  },
  ({ store, query, now }) => spotChecks(store.db, store.config(), query, now),
);
