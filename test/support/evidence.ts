import type { EvidenceFilter } from "@/lib/evidence/filter";
import { countEvents } from "@/lib/evidence/list";
import { select } from "@/lib/evidence/selection";
import type { Store } from "@/lib/store/store";

/** How many events the Evidence page lists for a filter. */
export function opened(store: Store, filter: EvidenceFilter, now = Date.now()): number {
  return countEvents(store.db, select(store.db, store.config(), filter, now), 1_000_000);
}
