import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import type { EventType } from "@/lib/model/events/event-type";
import { RETRACTED } from "@/lib/model/events/holds";
import type { Leaf } from "@/lib/model/events/leaf";
import { wholeText } from "@/lib/model/events/stored-text";

/** A leaf with its text in place of the text's digest: null where it had none, or it was erased. */
export interface StoredEvent<Data = object, Text = object> extends Omit<Leaf<Data>, "text"> {
  text: Text | null;
}

export interface EventQuery {
  /** Epoch milliseconds: `start` is included and `end` is not. */
  start?: number;
  end?: number;
  /** Only events about this proposal. */
  proposal?: string;
  /** Only this event, or only those stored after it. */
  seq?: number;
  afterSeq?: number;
  /** Only events whose `data.week` is this. */
  week?: string;
  newestFirst?: boolean;
  limit?: number;
}

/** The standing events of one type, in time order. It loads all that match, so bound it for types that come in bulk. */
export function readEvents<Data extends object, Text extends object>(
  db: Db,
  type: EventType<Data, Text>,
  { newestFirst, limit = -1, ...wanted }: EventQuery = {},
): StoredEvent<Data, Text>[] {
  const given = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((name) => wanted[name] !== undefined);
  // The unary plus keeps SQLite off the index by type, which it would prefer for its order.
  const ofType = wanted.proposal === undefined ? "type = @type" : "+type = @type";
  const direction = newestFirst ? "DESC" : "ASC";
  const key = wanted.proposal === undefined ? undefined : proposalKey(wanted.proposal);
  // The plus in LIMIT keeps SQLite from planning the statement again for each call.
  return query<{ leaf: string; text: string | null }>(
    db,
    `SELECT leaf, text FROM events JOIN ledger USING (seq)
     WHERE ${[ofType, "NOT retracted", ...given.map((name) => CONDITIONS[name])].join(" AND ")}
     ORDER BY at ${direction}, events.seq ${direction} LIMIT +@limit`,
  )
    .all({ ...wanted, type: type.name, key, limit })
    .map((row) => decodeEvent<Data, Text>(row));
}

const CONDITIONS = {
  start: "at >= @start",
  end: "at < @end",
  proposal: "proposal_key = @key AND proposal = @proposal",
  seq: "events.seq = @seq",
  afterSeq: "events.seq > @afterSeq",
  week: "leaf ->> '$.data.week' = @week",
};

export function decodeEvent<Data, Text>(row: { leaf: string; text: string | null }): StoredEvent<Data, Text> {
  const { salt: _salt, ...text } = JSON.parse(wholeText(row) ?? "{}");
  return { ...JSON.parse(row.leaf), text: row.text === null ? null : text };
}

/** An event of any type, retracted or not. */
export function eventAt<Text extends object>(db: Db, seq: number): StoredEvent<Record<string, unknown>, Text> {
  const row = query<{ leaf: string; text: string | null }>(db, "SELECT leaf, text FROM ledger WHERE seq = ?").get(seq);
  if (!row) throw new Error(`There is no event ${seq}`);
  return decodeEvent(row);
}

/** The text of the rows that these events came from, where it has not been erased. */
export function* rawTexts(db: Db, seqs: number[]): Generator<{ seq: number; raw: string }> {
  for (const seq of seqs) {
    const raw = eventAt<{ raw?: string }>(db, seq).text?.raw;
    if (raw) yield { seq, raw };
  }
}

export function countOfType(db: Db, { name }: { name: string }): number {
  return query<number>(db, "SELECT count(*) FROM events WHERE type = ?").pluck().get(name) ?? 0;
}

/** The exact JSON that is hashed. */
export function leafJson(db: Db, seq: number): string | undefined {
  return query<string>(db, "SELECT leaf FROM ledger WHERE seq = ?").pluck().get(seq);
}

/** When an event was stored, or 0 where there is no such event. */
export function recordedAt(db: Db, seq: number): number {
  return query<number>(db, "SELECT leaf ->> 'recorded' FROM ledger WHERE seq = ?").pluck().get(seq) ?? 0;
}

/** When the first event after `seq` that is not a checkpoint was stored. */
export function firstRecordedAfter(db: Db, seq: number): number | undefined {
  const first =
    "SELECT leaf ->> 'recorded' FROM ledger WHERE seq > ? AND leaf ->> 'type' <> 'checkpoint' ORDER BY seq LIMIT 1";
  return query<number>(db, first).pluck().get(seq);
}

export function isRetracted(db: Db, seq: number): boolean {
  return query(db, `SELECT 1 FROM events WHERE seq = ? AND retracted = ${RETRACTED}`).get(seq) !== undefined;
}

export function ledgerSize(db: Db): number {
  return query<number | null>(db, "SELECT max(seq) FROM ledger").pluck().get() ?? 0;
}

/**
 * Those of these identities that are worth looking up. An identity opens with its time, so a log that is in order has hardly
 * any. They are ASCII, which JavaScript and SQLite sort alike.
 */
export function perhapsStored(db: Db, identities: (string | undefined)[]): (string | undefined)[] {
  const last = query<string | null>(db, "SELECT max(identity) FROM identities").pluck().get() ?? "";
  return identities.filter((identity) => identity !== undefined && identity <= last);
}

export interface LedgerRow {
  seq: number;
  leaf: string;
  hash: Buffer;
  text: string | null;
}

/** The leaves up to `last`, a page at a time. The connection is free for other statements between pages. */
export function leafPages(db: Db, last = ledgerSize(db), after = 0): Generator<Omit<LedgerRow, "text">[]> {
  return pagesOf(db, "seq, leaf, hash", last, after);
}

/** The same, each with its whole text. */
export function* ledgerPages(db: Db, last = ledgerSize(db)): Generator<LedgerRow[]> {
  for (const rows of pagesOf<LedgerRow>(db, "*", last, 0)) yield rows.map((row) => ({ ...row, text: wholeText(row) }));
}

function* pagesOf<Row extends { seq: number }>(db: Db, columns: string, last: number, after: number): Generator<Row[]> {
  const page = query<Row>(db, `SELECT ${columns} FROM ledger WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT 5000`);
  for (let rows = page.all(after, last); rows.length > 0; rows = page.all(rows.at(-1)?.seq, last)) yield rows;
}

export const STORY_TYPES = new Set(["verdict", "label", "canary"]);

/** FNV-1a. Collisions cost only time, since every look-up compares the proposal too. */
export function proposalKey(proposal: string): number {
  let key = 0x811c9dc5;
  for (let i = 0; i < proposal.length; i++) key = Math.imul(key ^ proposal.charCodeAt(i), 0x01000193);
  return key | 0;
}

/** The earliest time among the verdicts, labels and canaries that were stored after an instant. */
export function earliestRecordedAfter(db: Db, instant: number): number | undefined {
  const earliestAt = query<number | null>(
    db,
    `SELECT min(at) FROM events NOT INDEXED WHERE type IN ('verdict', 'label', 'canary') AND seq > coalesce(
       (SELECT seq FROM ledger WHERE leaf ->> 'recorded' <= ? ORDER BY seq DESC LIMIT 1), 0)`,
  );
  return earliestAt.pluck().get(instant) ?? undefined;
}
