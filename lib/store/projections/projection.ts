import type { Db } from "@/db/connection";
import type { Leaf } from "@/lib/model/events/leaf";

/**
 * A feature's own tables of facts, kept in step with the ledger inside the write's transaction. They must be a function
 * of the leaves alone (not of the config file, the clock, the erasable text or the batching), since `rebuild` and
 * `verify` make them again from the leaves.
 */
export interface Projection {
  tables: string[];
  /** Called once `events` and the rollups hold these leaves. */
  add(db: Db, leaves: readonly Leaf[]): void;
  /** Called once these leaves are marked as retracted or held. Held ones are added again if the owner accepts them. */
  retract?(db: Db, leaves: readonly Leaf[]): void;
  /** Called when `rollupZone` has changed, for tables that count by day. */
  rezone?(db: Db): void;
}
