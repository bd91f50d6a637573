import { BulkInsert } from "@/db/bulk-insert";
import { type Db, inTransaction, prepared } from "@/db/connection";
import type { NewEvent } from "@/lib/model/events/leaf";
import { type Leaf, leafEncoder, leafHashHex, type Origin } from "@/lib/model/events/leaf";
import { project } from "@/lib/store/projections/project";
import { ledgerSize, perhapsStored } from "@/lib/store/queries/events";

/**
 * The one write path: stores validated events and updates every projection, in one transaction. Gives the leaves that
 * were stored, which leaves out duplicates.
 */
export function append(db: Db, events: readonly NewEvent[], origin: Origin = {}, recorded = Date.now()): Leaf[] {
  return inTransaction(db, () => appendInTransaction(db, events, origin, recorded));
}

/**
 * `append`, for a caller that holds the transaction and lets any error end it. That saves a savepoint, which copies
 * every page that a bulk write touches.
 */
export function appendInTransaction(db: Db, events: readonly NewEvent[], origin: Origin, recorded: number): Leaf[] {
  const seen = storedIdentities(db, events);
  const encode = leafEncoder(recorded, origin);
  const rows = new BulkInsert(db, "INSERT INTO ledger (seq, leaf, hash, text)", "(?, ?, unhex(?), ?)");
  const leaves: Leaf[] = [];
  let seq = ledgerSize(db);
  for (const event of events) {
    if (event.identity !== undefined) {
      if (seen.has(event.identity)) continue;
      seen.add(event.identity);
    }
    const { leaf, json, text } = encode(event, ++seq);
    rows.add(seq, json, leafHashHex(json), text);
    leaves.push(leaf);
  }
  rows.flush();
  project(db, leaves);
  return leaves;
}

/** Appends one event of the product's own, as it happens, and gives its number. `key` names who caused it. */
export function record(db: Db, event: NewEvent, key?: string): number {
  const [leaf] = append(db, [event], { key }, event.at);
  if (!leaf) throw new Error(`This ${event.type} event is already recorded`);
  return leaf.seq;
}

export function storedIdentities(db: Db, events: readonly NewEvent[]): Set<string> {
  const wanted = perhapsStored(
    db,
    events.map((event) => event.identity),
  );
  const stored = prepared<string>(db, "SELECT identity FROM json_each(?) CROSS JOIN identities ON identity = value");
  return new Set(stored.pluck().all(JSON.stringify(wanted)));
}
