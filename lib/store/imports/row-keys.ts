import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import { z } from "zod";
import { BulkInsert } from "@/db/bulk-insert";
import type { Db } from "@/db/connection";
import { inTransaction, query } from "@/db/connection";
import { RETRACTED } from "@/lib/model/events/holds";
import { rawTexts } from "@/lib/store/queries/events";
import { note } from "@/lib/store/work/notes";
import { storeSecret } from "@/lib/store/work/sealed";

/** The formats whose rows are whole in the text that their events keep. */
export const PLAIN_FORMATS = ["json", "csv", "xlsx", "parquet"];

const DAY = /\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d|\b1\d{4}(?=\d{5})/;

/**
 * Knows a source's row whatever mapping reads it. It is keyed with the store's secret, as an identity is. It opens with a
 * checksum of the first date in the text, which keeps one day's rows on a few pages of the index.
 */
export function rowKey(secret: string, text: string): string {
  const day = crc32(DAY.exec(text)?.[0] ?? "") & 0xffff;
  const digest = hash("sha256", secret + text.replace(/[\r\n]+/g, "\n").trim());
  return day.toString(16).padStart(4, "0") + digest.slice(0, 16);
}

export interface KeyedRow {
  key: string;
  seq: number;
  /** Null for an event that was stored before readings were kept. */
  reading: number | null;
}

export function addRowKeys(db: Db, rows: KeyedRow[]): void {
  const insert = new BulkInsert(db, "INSERT OR REPLACE INTO row_keys", "(unhex(?), ?, ?)");
  for (const { key, seq, reading } of rows) insert.add(key, seq, reading);
  insert.flush();
}

/** The standing events up to `last` that came from these rows, oldest first within each row. */
export function eventsOfRows(db: Db, keys: string[], last: number): KeyedRow[] {
  return query<KeyedRow>(
    db,
    `SELECT value AS key, k.seq, k.reading FROM json_each(?) CROSS JOIN row_keys k ON k.key = unhex(value) AND k.seq <= ?
     CROSS JOIN events e ON e.seq = k.seq WHERE NOT e.retracted`,
  ).all(JSON.stringify(keys), last);
}

export function readingOfEvent(db: Db, key: string, seq: number): number | null | undefined {
  return query<number | null>(db, "SELECT reading FROM row_keys WHERE key = unhex(?) AND seq = ?")
    .pluck()
    .get(key, seq);
}

/** It reads the whole table, which has no index by event. */
export function rowsOfEvents(db: Db, seqs: number[]): KeyedRow[] {
  return query<KeyedRow>(
    db,
    "SELECT lower(hex(key)) AS key, seq, reading FROM row_keys WHERE seq IN (SELECT value FROM json_each(?))",
  ).all(JSON.stringify(seqs));
}

/** A migration leaves this note in a store whose rows have no keys yet. */
const keysOwed = note("row-keys-owed", z.boolean());

export function addRowKeysIfOwed(db: Db): void {
  if (!keysOwed.get(db)) return;
  inTransaction(db, () => {
    if (!keysOwed.get(db)) return;
    const secret = storeSecret(db, "identity");
    const page = query<number>(
      db,
      `SELECT e.seq FROM events e NOT INDEXED CROSS JOIN origins o ON o.id = e.origin
       CROSS JOIN imports i ON i.id = o.import AND i.source = o.source
       WHERE e.seq > ? AND e.retracted <> ${RETRACTED} AND i.format IN (SELECT value FROM json_each(?))
       ORDER BY e.seq LIMIT 5000`,
    );
    const after = (seq = 0) => page.pluck().all(seq, JSON.stringify(PLAIN_FORMATS));
    for (let seqs = after(); seqs.length > 0; seqs = after(seqs.at(-1))) {
      addRowKeys(
        db,
        [...rawTexts(db, seqs)].map(({ seq, raw }) => ({ key: rowKey(secret, raw), seq, reading: null })),
      );
    }
    keysOwed.set(db, false);
  });
}
