import { type Db, query } from "@/db/connection";
import { keyEvent } from "@/lib/model/access";
import { HELD } from "@/lib/model/events/holds";
import { proposalKey } from "./events";

/** One key's held events of one type, about one pair or gate. */
export interface HeldGroup {
  key: string;
  type: string;
  /** A label has a group for each stream that judged its proposal. */
  stream: number | null;
  maker: string | null;
  checker: string | null;
  gate: string | null;
}

const HELD_EVENTS = "events e INDEXED BY events_held CROSS JOIN origins o ON o.id = e.origin";

export function heldGroups(db: Db): HeldGroup[] {
  return query<HeldGroup>(
    db,
    `SELECT DISTINCT o.key, e.type, s.id AS stream, s.maker, s.checker, e.gate FROM ${HELD_EVENTS}
     LEFT JOIN events v INDEXED BY events_by_proposal ON e.type = 'label'
       AND v.proposal_key = e.proposal_key AND v.proposal = e.proposal AND v.type = 'verdict' AND NOT v.retracted
     LEFT JOIN streams s ON s.id = coalesce(e.stream, v.stream)
     WHERE e.retracted = ${HELD} ORDER BY o.key, s.checker, s.maker, e.gate`,
  ).all();
}

/** How many events are held, by their origin. */
export function heldCounts(db: Db): { key: string; import: string; source: string; count: number }[] {
  return query<ReturnType<typeof heldCounts>[number]>(
    db,
    `SELECT o.key, o.import, o.source, count(*) AS count FROM ${HELD_EVENTS} WHERE e.retracted = ${HELD} GROUP BY o.id`,
  ).all();
}

export function isAnyHeld(db: Db): boolean {
  return (
    query(db, `SELECT 1 FROM events e INDEXED BY events_held WHERE e.retracted = ${HELD} LIMIT 1`).get() !== undefined
  );
}

/** The held events that have one of these identities. */
export function heldWithIdentity(db: Db, identities: Set<string>): { seq: number; import: string; source: string }[] {
  return query<ReturnType<typeof heldWithIdentity>[number]>(
    db,
    `SELECT e.seq, o.import, o.source FROM ${HELD_EVENTS} CROSS JOIN ledger l ON l.seq = e.seq
     WHERE e.retracted = ${HELD} AND l.leaf ->> 'identity' IN (SELECT value FROM json_each(?))`,
  ).all(JSON.stringify([...identities]));
}

/** Who has standing events about each pair, gate or the scans. The key is empty for the owner's files. */
export function feedersOf(db: Db, kind: string): { name: string; maker: string; key: string }[] {
  return query<ReturnType<typeof feedersOf>[number]>(db, "SELECT name, maker, key FROM feeders WHERE kind = ?").all(
    kind,
  );
}

/** The role of the latest key to have had a name. */
export function roleOfKey(db: Db, name: string): string | undefined {
  const role = query<string>(
    db,
    `SELECT leaf ->> '$.data.role' FROM events INDEXED BY events_by_type CROSS JOIN ledger USING (seq)
     WHERE type = '${keyEvent.name}' AND leaf ->> '$.data.name' = ? ORDER BY at DESC, events.seq DESC LIMIT 1`,
  );
  return role.pluck().get(name);
}

/** Whether a key has standing events under exactly these raw names. */
export function isFeeder(
  db: Db,
  { kind, name, maker }: { kind: string; name: string; maker: string },
  key: string,
): boolean {
  const found = query(db, "SELECT 1 FROM feeders WHERE kind = ? AND name = ? AND maker = ? AND key = ?");
  return found.get(kind, name, maker, key) !== undefined;
}

/** The raw names of the pairs that have a standing verdict on a proposal. */
export function pairsOnProposal(db: Db, proposal: string): { name: string; maker: string }[] {
  return query<{ name: string; maker: string }>(
    db,
    `SELECT DISTINCT s.checker AS name, s.maker FROM events e INDEXED BY events_by_proposal JOIN streams s ON s.id = e.stream
     WHERE e.proposal_key = ? AND e.proposal = ? AND e.type = 'verdict' AND NOT e.retracted`,
  ).all(proposalKey(proposal), proposal);
}

/** Whether a key has a standing label on a proposal that was judged in one of these streams. */
export function hasLabelled(db: Db, key: string, streams: string): boolean {
  const label = query(
    db,
    `SELECT 1 FROM events l INDEXED BY events_by_type CROSS JOIN origins o ON o.id = l.origin
     CROSS JOIN events v INDEXED BY events_by_proposal ON v.proposal_key = l.proposal_key AND v.proposal = l.proposal
     WHERE l.type = 'label' AND NOT l.retracted AND o.key = ?
       AND v.type = 'verdict' AND NOT v.retracted AND +v.stream IN (SELECT value FROM json_each(?))
     ORDER BY l.at DESC LIMIT 1`,
  );
  return label.get(key, streams) !== undefined;
}
