import { route } from "@/app/_server/route";
import { sampleQuery } from "@/lib/evidence/queries";
import { sampleEvents } from "@/lib/evidence/sample";
import { select } from "@/lib/evidence/selection";

export const GET = route(
  { summary: "Draw a seeded random sample of events", roles: ["auditor"], query: sampleQuery },
  ({ store, query, now }) => sampleEvents(store.db, select(store.db, store.config(), query, now), query),
);
