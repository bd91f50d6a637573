import { type IngestOptions, ingest } from "@/lib/ingest/ingest";
import { bytesInput } from "@/lib/ingest/input";
import { decodeEvent } from "@/lib/ledger/read";
import type { Store } from "@/lib/store/store";

export function load(store: Store, content: string | Buffer, options: IngestOptions = {}, name = "log") {
  return ingest(store, [bytesInput(name, Buffer.from(content))], options);
}

export function jsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/** The ingested events that stand, in the order in which they were stored. */
export function ingested({ db }: Store) {
  const query =
    "SELECT leaf, text FROM ledger JOIN events USING (seq) WHERE NOT retracted AND leaf ->> 'identity' NOTNULL";
  return db.$client
    .prepare<[], { leaf: string; text: string | null }>(`${query} ORDER BY seq`)
    .all()
    .map((row) => decodeEvent<Record<string, unknown>, Record<string, unknown>>(row));
}
