import { route } from "@/app/_server/route";
import { select } from "@/lib/figures/evidence/selection";
import { listEvents } from "@/lib/services/evidence/list";
import { pageQuery } from "@/lib/services/evidence/queries";

export const GET = route(
  { summary: "List events, newest first", roles: ["auditor"], query: pageQuery },
  ({ store, query, now }) => listEvents(store.db, select(store.db, store.config(), query, now), query),
);
