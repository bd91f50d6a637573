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
  /** Its Message-ID and any that it had before, without angle brackets. */
  ids: string[];
  /** Every content hash that it may have been logged under. */
  hashes: string[];
  envelope: string | null;
  /** A digest of each recipient with the subject. */
  addressees: string[];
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
}

const ALLOW = "d.seq, d.at, d.gate, d.scope, d.action_class";
const IS_ALLOW = "d.decision = 'allow' AND d.scope <> 'dry_run' AND d.at BETWEEN @start AND @end";
const IN_ORDER = "d.gate, d.scope, d.action_class";

export const TEN_MINUTES_MS = 600_000;

const WANTED = "json_each(@keys) AS wanted CROSS JOIN";
/** A shorter part before the @ could equal another system's id by chance. */
const SHORTEST_PROVIDER_ID = 8;

/** Strongest first. Within each, close pairs go first, so that of two like sends the stray one is left over. */
const WAYS = [
  {
    keysOf: ({ ids }: Send) => ids.flatMap(spellingsOf),
    allows: `${WANTED} events e INDEXED BY events_by_message ON e.message_id = wanted.value CROSS JOIN gate_decisions d USING (seq)`,
    within: [TEN_MINUTES_MS, DAY_MS],
    probable: false,
  },
  {
    // The built-in gate learns the provider's id only after its decision, and logs it with the delivery.
    keysOf: ({ ids }: Send) => ids.map(localPart),
    allows: `(SELECT leaf ->> '$.data.provider_id' AS value, leaf ->> '$.data.allowed_by' AS seq
      FROM events INDEXED BY events_by_type CROSS JOIN ledger USING (seq)
      WHERE type = 'delivery' AND at BETWEEN @start AND @end) AS wanted
      CROSS JOIN gate_decisions d ON d.seq = wanted.seq AND wanted.value IN (SELECT value FROM json_each(@keys))`,
    within: [TEN_MINUTES_MS, DAY_MS],
    probable: false,
  },
  {
    keysOf: ({ hashes }: Send) => hashes,
    allows: `${WANTED} events e INDEXED BY events_by_content ON e.content_hash = wanted.value CROSS JOIN gate_decisions d USING (seq)`,
    within: [TEN_MINUTES_MS, DAY_MS],
    probable: false,
  },
  {
    keysOf: ({ envelope }: Send) => (envelope ? [envelope] : []),
    allows: `${WANTED} gate_decisions d INDEXED BY gate_decisions_by_envelope ON d.envelope = wanted.value`,
    within: [TEN_MINUTES_MS],
    probable: true,
  },
];

interface SendRow extends Omit<Send, "ids" | "hashes" | "addressees"> {
  messageId: string | null;
  originalId: string | null;
  hashes: string;
  addressees: string | null;
}

/** In time order, of all groups or of some. Ties are broken by content, so that the order of arrival changes no match. */
export function sendsBetween(db: Db, start: number, end: number, groups?: string[]): Send[] {
  const rows = query<SendRow>(
    db,
    `SELECT seq, at, recorded, message_id AS messageId, hashes, envelope, group_key AS groupKey, set_aside AS setAside,
       leaf ->> '$.data.original_id' AS originalId, leaf ->> '$.data.addressees' AS addressees
     FROM sends CROSS JOIN ledger USING (seq) WHERE at >= @start AND at < @end ${groups ? "AND group_key IN (SELECT value FROM json_each(@groups))" : ""}
     ORDER BY at, message_id, hashes, envelope`,
  ).all({ start, end, groups: JSON.stringify(groups) });
  return rows.map(({ messageId, originalId, hashes, addressees, ...row }) => ({
    ...row,
    ids: [messageId, originalId].filter((id) => id !== null),
    hashes: JSON.parse(hashes),
    addressees: addressees ? JSON.parse(addressees) : row.envelope ? [row.envelope] : [],
  }));
}

/** How a gate may have logged an id. A provider's API answers with the part before the @. */
function spellingsOf(id: string): string[] {
  const local = localPart(id);
  // Amazon SES's libraries add a domain that need not be that of the region which sent the mail.
  const whole = id.endsWith(".amazonses.com") ? [id, `${local}@email.amazonses.com`] : [id];
  const all = local.length >= SHORTEST_PROVIDER_ID ? [...whole, local] : whole;
  return [...new Set(all)].flatMap((each) => [each, `<${each}>`]);
}

function localPart(id: string): string {
  return id.split("@", 1)[0] ?? id;
}

/** Gives sends, by number, the allowed decision that accounts for each. One decision accounts for one send at most. */
export function matchSends(db: Db, inTimeOrder: readonly Send[]): Map<number, Match> {
  const matches = new Map<number, Match>();
  const spent = new Set<number>();
  const [start, end] = [(inTimeOrder[0]?.at ?? 0) - DAY_MS, (inTimeOrder.at(-1)?.at ?? 0) + DAY_MS];
  for (const { keysOf, allows, within, probable } of WAYS) {
    const open = new Map<string, Send[]>();
    for (const send of inTimeOrder) if (!matches.has(send.seq)) for (const key of keysOf(send)) pushTo(open, key, send);
    if (open.size === 0) continue;
    const found = query<Allow & { key: string }>(
      db,
      `SELECT ${ALLOW}, wanted.value AS key FROM ${allows} WHERE ${IS_ALLOW} ORDER BY d.at, key, ${IN_ORDER}`,
    ).all({ keys: JSON.stringify([...open.keys()]), start, end });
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
  const left = inTimeOrder.filter(({ seq, addressees }) => !matches.has(seq) && addressees.length > 0);
  for (const [send, decision] of pairWithoutBcc(db, left, spent)) matches.set(send.seq, { decision, probable: true });
  return matches;
}

/** A filed copy often lacks its Bcc header. Its subject is then a decision's, and its recipients are some of that one's. */
function* pairWithoutBcc(db: Db, sent: Send[], spent: Set<number>): Generator<[Send, Allow]> {
  const [first, last] = [sent[0], sent.at(-1)];
  if (!first || !last) return;
  const allowed = query<Allow & { addressees: string }>(
    db,
    `SELECT ${ALLOW}, leaf ->> '$.data.addressees' AS addressees
     FROM gate_decisions d INDEXED BY gate_decisions_by_envelope CROSS JOIN ledger USING (seq)
     WHERE d.envelope IS NOT NULL AND ${IS_ALLOW} AND d.seq NOT IN (SELECT value FROM json_each(@spent))
     AND addressees IS NOT NULL ORDER BY d.at, d.envelope, ${IN_ORDER}`,
  ).all({ start: first.at - TEN_MINUTES_MS, end: last.at + TEN_MINUTES_MS, spent: JSON.stringify([...spent]) });
  const byAddressee = new Map<string | undefined, (Allow & { to: string[] })[]>();
  for (const { addressees, ...allow } of allowed) {
    const to: string[] = JSON.parse(addressees);
    for (const addressee of to) pushTo(byAddressee, addressee, { ...allow, to });
  }
  for (const send of sent) {
    const fits = ({ seq, at, to }: Allow & { to: string[] }) =>
      !spent.has(seq) && Math.abs(at - send.at) <= TEN_MINUTES_MS && send.addressees.every((each) => to.includes(each));
    const decision = byAddressee.get(send.addressees[0])?.find(fits);
    if (!decision) continue;
    spent.add(decision.seq);
    yield [send, decision];
  }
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
