import { route } from "@/app/_server/route";
import { listEvents } from "@/lib/evidence/list";
import { pageQuery } from "@/lib/evidence/queries";
import { select } from "@/lib/evidence/selection";

export const GET = route(
  { summary: "List events, newest first", roles: ["auditor"], query: pageQuery },
  ({ store, query, now }) => listEvents(store.db, select(store.db, store.config(), query, now), query),
);
