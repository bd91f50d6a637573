import { route } from "@/app/_server/route";
import { select } from "@/lib/figures/evidence/selection";
import { sampleQuery } from "@/lib/services/evidence/queries";
import { sampleEvents } from "@/lib/services/evidence/sample";

export const GET = route(
  { summary: "Draw a seeded random sample of events", roles: ["auditor"], query: sampleQuery },
  ({ store, query, now }) => sampleEvents(store.db, select(store.db, store.config(), query, now), query),
);
