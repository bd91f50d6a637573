import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { tellStory } from "@/lib/services/evidence/story";
import type { Store } from "@/lib/store/store";

/** How many events the Evidence page lists for a filter. */
export function opened(store: Store, filter: EvidenceFilter, now = Date.now()): number {
  return countEvents(store.db, select(store.db, store.config(), filter, now), 1_000_000);
}

/** The events that looking an id up gives. */
export function storyOf(store: Store, id: string) {
  return tellStory(store.db, store.config(), id, Date.now())?.events ?? [];
}
