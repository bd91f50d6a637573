import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { groupBy, pushTo } from "@/lib/base/collections";
import { DAY_MS } from "@/lib/base/days";
import type { DecisionScope, SetAside } from "@/lib/model/events/gate";

/** A message that really left. */
export interface Send {
  seq: number;
  at: number;
  recorded: number;
  /** Without angle brackets. */
  messageId: string | null;
  /** Every content hash that it may have been logged under. */
  hashes: string[];
  envelope: string | null;
  groupKey: string | null;
  setAside: SetAside | null;
}

export interface Match {
  decision: Allow;
  /** Only the recipients, the subject and the time agree. */
  probable: boolean;
}

interface Allow {
  seq: number;
  at: number;
  gate: string;
  scope: DecisionScope;
  action_class: string;
  /** The id, hash or envelope that it was found by. */
  key: string;
}

const TEN_MINUTES_MS = 600_000;

/** Strongest first. Within each, close pairs go first, so that of two like sends the stray one is left over. */
const WAYS = [
  {
    keysOf: ({ messageId }: Send) => (messageId ? [messageId, `<${messageId}>`] : []),
    allows:
      "events e INDEXED BY events_by_message ON e.message_id = wanted.value CROSS JOIN gate_decisions d USING (seq)",
    within: [TEN_MINUTES_MS, DAY_MS],
    probable: false,
  },
  {
    keysOf: ({ hashes }: Send) => hashes,
    allows:
      "events e INDEXED BY events_by_content ON e.content_hash = wanted.value CROSS JOIN gate_decisions d USING (seq)",
    within: [TEN_MINUTES_MS, DAY_MS],
    probable: false,
  },
  {
    keysOf: ({ envelope }: Send) => (envelope ? [envelope] : []),
    allows: "gate_decisions d INDEXED BY gate_decisions_by_envelope ON d.envelope = wanted.value",
    within: [TEN_MINUTES_MS],
    probable: true,
  },
];

/** In time order, of all groups or of some. Ties are broken by content, so that the order of arrival changes no match. */
export function sendsBetween(db: Db, start: number, end: number, groups?: string[]): Send[] {
  const rows = query<Omit<Send, "hashes"> & { hashes: string }>(
    db,
    `SELECT seq, at, recorded, message_id AS messageId, hashes, envelope, group_key AS groupKey, set_aside AS setAside
     FROM sends WHERE at >= @start AND at < @end ${groups ? "AND group_key IN (SELECT value FROM json_each(@groups))" : ""}
     ORDER BY at, message_id, hashes, envelope`,
  ).all({ start, end, groups: JSON.stringify(groups) });
  return rows.map((row) => ({ ...row, hashes: JSON.parse(row.hashes) }));
}

/** Gives sends, by number, the allowed decision that accounts for each. One decision accounts for one send at most. */
export function matchSends(db: Db, inTimeOrder: readonly Send[]): Map<number, Match> {
  const matches = new Map<number, Match>();
  const spent = new Set<number>();
  const [start, end] = [(inTimeOrder[0]?.at ?? 0) - DAY_MS, (inTimeOrder.at(-1)?.at ?? 0) + DAY_MS];
  for (const { keysOf, allows, within, probable } of WAYS) {
    const open = new Map<string, Send[]>();
    for (const send of inTimeOrder) if (!matches.has(send.seq)) for (const key of keysOf(send)) pushTo(open, key, send);
    const found = query<Allow>(
      db,
      `SELECT d.seq, d.at, d.gate, d.scope, d.action_class, wanted.value AS key FROM json_each(?) AS wanted CROSS JOIN ${allows}
       WHERE d.decision = 'allow' AND d.scope <> 'dry_run' AND d.at BETWEEN ? AND ?
       ORDER BY d.at, key, d.gate, d.scope, d.action_class`,
    ).all(JSON.stringify([...open.keys()]), start, end);
    const byKey = groupBy(found, ({ key }) => key);
    for (const tolerance of within) {
      for (const [key, decisions] of byKey) {
        const unmatched = open.get(key)?.filter(({ seq }) => !matches.has(seq)) ?? [];
        const unspent = decisions.filter(({ seq }) => !spent.has(seq));
        for (const [send, decision] of pairInTime(unmatched, unspent, tolerance)) {
          matches.set(send.seq, { decision, probable });
          spent.add(decision.seq);
        }
      }
    }
  }
  return matches;
}

/** Earliest with earliest, which pairs as many as can be paired. */
function* pairInTime(sent: Send[], allowed: Allow[], tolerance: number): Generator<[Send, Allow]> {
  let next = 0;
  for (const send of sent) {
    while ((allowed[next]?.at ?? Infinity) < send.at - tolerance) next++;
    const decision = allowed[next];
    if (!decision || decision.at > send.at + tolerance) continue;
    next++;
    yield [send, decision];
  }
}
