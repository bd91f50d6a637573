import { eq } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { readings } from "@/db/schema/ingest";
import type { Mapping } from "@/lib/model/config/sources";
import type { DateOrder } from "@/lib/model/rows/date-order";

/** A table's header, without which the text of one of its rows cannot be read again. */
export interface TableHeader {
  columns: string[];
  delimiter: string;
}

/** How some rows were read. */
export interface Reading {
  source: string;
  format: string;
  mapping: Mapping;
  /** The part of `mapping` that did not come from the config. */
  own: Mapping;
  table?: TableHeader;
  /** The order of day and month that their file showed. */
  order?: DateOrder;
}

export function findReading(db: Db, reading: Reading): number | undefined {
  return query<number>(db, "SELECT id FROM readings WHERE reading = ?").pluck().get(JSON.stringify(reading));
}

export function keepReading(db: Db, reading: Reading): number {
  return (
    findReading(db, reading) ??
    db
      .insert(readings)
      .values({ reading: JSON.stringify(reading) })
      .returning()
      .get().id
  );
}

export function readingById(db: Db, id: number): Reading {
  return JSON.parse(db.select().from(readings).where(eq(readings.id, id)).get()?.reading ?? "{}");
}
