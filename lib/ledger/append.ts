import { type Db, inTransaction, prepared } from "@/db/connection";
import type { NewEvent } from "./event-type";
import { encodeLeaf, type Leaf, leafHash, type Origin } from "./leaf";
import { project } from "./project";
import { ledgerSize } from "./read";

/**
 * The one write path: stores validated events and updates every projection, in one transaction. Gives the leaves that
 * were stored, which leaves out duplicates.
 */
export function append(db: Db, events: readonly NewEvent[], origin: Origin = {}, recorded = Date.now()): Leaf[] {
  return inTransaction(db, () => {
    const seen = storedIdentities(db, events);
    const insert = prepared(db, "INSERT INTO ledger (seq, leaf, hash, text) VALUES (?, ?, ?, ?)");
    const leaves: Leaf[] = [];
    let seq = ledgerSize(db);
    for (const event of events) {
      if (event.identity !== undefined) {
        if (seen.has(event.identity)) continue;
        seen.add(event.identity);
      }
      const { leaf, json, text } = encodeLeaf(event, ++seq, recorded, origin);
      insert.run(seq, json, leafHash(json), text);
      leaves.push(leaf);
    }
    project(db, leaves);
    return leaves;
  });
}

/** Appends one event of the product's own, as it happens, and gives its number. `key` names who caused it. */
export function record(db: Db, event: NewEvent, key?: string): number {
  const [leaf] = append(db, [event], { key }, event.at);
  if (!leaf) throw new Error(`This ${event.type} event is already recorded`);
  return leaf.seq;
}

export function storedIdentities(db: Db, events: readonly NewEvent[]): Set<string> {
  const wanted = events.flatMap((event) => event.identity ?? []);
  const stored = prepared<string>(db, "SELECT identity FROM json_each(?) CROSS JOIN identities ON identity = value");
  return new Set(stored.pluck().all(JSON.stringify(wanted)));
}
