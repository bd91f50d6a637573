import { and, asc, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/connection";
import { events } from "@/db/schema/events";
import { ledger } from "@/db/schema/ledger";
import type { EventType } from "./event-type";
import type { Leaf } from "./leaf";
import { proposalKey } from "./stories";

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
  /** A further condition on the `events` table. */
  where?: SQL;
  newestFirst?: boolean;
  limit?: number;
}

/** The standing events of one type, in time order. It loads all that match, so bound it for types that come in bulk. */
export function readEvents<Data extends object, Text extends object>(
  db: Db,
  type: EventType<Data, Text>,
  { start, end, proposal, where, newestFirst, limit = -1 }: EventQuery = {},
): StoredEvent<Data, Text>[] {
  const direction = newestFirst ? desc : asc;
  // The unary plus keeps SQLite off the index by type, which it would prefer for its order.
  const typeColumn = proposal === undefined ? sql`${events.type}` : sql`+${events.type}`;
  return db
    .select({ leaf: ledger.leaf, text: ledger.text })
    .from(events)
    .innerJoin(ledger, eq(ledger.seq, events.seq))
    .where(
      and(
        eq(typeColumn, type.name),
        proposal === undefined ? undefined : aboutProposal(proposal),
        eq(events.retracted, false),
        start === undefined ? undefined : gte(events.at, start),
        end === undefined ? undefined : lt(events.at, end),
        where,
      ),
    )
    .orderBy(direction(events.at), direction(events.seq))
    .limit(limit)
    .all()
    .map((row) => decodeEvent<Data, Text>(row));
}

export function decodeEvent<Data, Text>(row: { leaf: string; text: string | null }): StoredEvent<Data, Text> {
  const { salt: _salt, ...text } = JSON.parse(row.text ?? "{}");
  return { ...JSON.parse(row.leaf), text: row.text === null ? null : text };
}

/** The condition that finds a proposal's events through its index. */
function aboutProposal(proposal: string): SQL | undefined {
  return and(eq(events.proposalKey, proposalKey(proposal)), eq(events.proposal, proposal));
}

export function ledgerSize(db: Db): number {
  return prepared<number | null>(db, "SELECT max(seq) FROM ledger").pluck().get() ?? 0;
}

export type LedgerRow = typeof ledger.$inferSelect;

/** The whole ledger up to `last`, a page at a time. The connection is free for other statements between pages. */
export function* ledgerPages(db: Db, last = ledgerSize(db)): Generator<LedgerRow[]> {
  const page = prepared<LedgerRow>(db, "SELECT * FROM ledger WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT 5000");
  for (let rows = page.all(0, last); rows.length > 0; rows = page.all(rows.at(-1)?.seq, last)) yield rows;
}
