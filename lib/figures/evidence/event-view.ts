import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { HELD, RETRACTED } from "@/lib/model/events/holds";
import type { Leaf, Origin } from "@/lib/model/events/leaf";
import { MARKS } from "@/lib/model/events/marks";
import { decodeEvent } from "@/lib/store/queries/events";

/** An event as the API and the pages give it. */
export interface EventView {
  seq: number;
  type: string;
  at: string;
  recorded: string;
  origin: Origin & { line?: number };
  data: Record<string, unknown>;
  /** Null where it had no free text, or where that was erased. */
  text: Record<string, unknown> | null;
  erased: boolean;
  retracted: boolean;
  /** Set while it waits for the owner to accept its key. */
  held?: true;
  /** What a verdict counts as in the report. */
  counted: string[];
}

const COUNTED = Object.entries(MARKS).filter(([name]) => !name.startsWith("has_"));

/** The events with these numbers, in the order given. */
export function eventViews(db: Db, seqs: readonly number[]): EventView[] {
  const rows = query<{ leaf: string; text: string | null; marks: number; retracted: number }>(
    db,
    `SELECT l.leaf, l.text, e.marks, e.retracted FROM json_each(?) AS wanted
     CROSS JOIN events e ON e.seq = wanted.value CROSS JOIN ledger l ON l.seq = e.seq ORDER BY wanted.key`,
  ).all(JSON.stringify(seqs));
  return rows.map((row) => {
    const { seq, type, at, recorded, origin, line, data, text } = decodeEvent<EventView["data"], EventView["data"]>(
      row,
    );
    return {
      seq,
      type,
      at: new Date(at).toISOString(),
      recorded: new Date(recorded).toISOString(),
      origin: { ...origin, line },
      data,
      text,
      erased: text === null && (JSON.parse(row.leaf) as Leaf).text !== undefined,
      retracted: row.retracted === RETRACTED,
      ...(row.retracted === HELD && { held: true as const }),
      counted: COUNTED.filter(([, bit]) => row.marks & bit).map(([name]) => name),
    };
  });
}
