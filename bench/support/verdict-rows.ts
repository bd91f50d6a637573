import { hash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { DAY_MS } from "@/lib/base/days";

export interface RowPlan {
  count: number;
  pairs?: number;
  /** The rows are spread evenly over this many days, which end at `end`. */
  days?: number;
  end?: number;
  shuffled?: boolean;
}

/** Coprime with any row count below it, so stepping by it visits every row once. */
const SHUFFLE_STEP = 2_654_435_761n;
const WRITTEN_AT_ONCE = 10_000;

/** Generated verdicts of about 250 bytes, with random proposal ids and 6% rejections. The same plan gives the same rows. */
export function* verdictRows({ count, pairs = 50, days = 365, end = Date.UTC(2026, 0), shuffled }: RowPlan) {
  for (let position = 0; position < count; position++) {
    const index = shuffled ? Number((BigInt(position) * SHUFFLE_STEP) % BigInt(count)) : position;
    const random = hash("md5", String(index));
    const pair = Number.parseInt(random.slice(0, 6), 16) % pairs;
    const isRejected = Number.parseInt(random.slice(6, 12), 16) % 100 < 6;
    yield {
      at: new Date(end - Math.ceil(((count - index) / count) * days * DAY_MS)).toISOString(),
      maker: `maker-${Math.floor(pair / 5)}`,
      checker: `checker-${pair % 5}`,
      verdict: isRejected ? "reject" : "approve",
      proposal: random.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
      latency_ms: 400 + (index % 5000),
      reason: isRejected
        ? `The total in paragraph ${index % 9} does not match the invoice that it cites.`
        : `The figures, names and dates in all ${index % 9} paragraphs match their sources.`,
    };
  }
}

export function writeJsonLines(file: string, rows: Iterable<object>): void {
  const descriptor = openSync(file, "w");
  const pending: string[] = [];
  const flush = () => writeFileSync(descriptor, pending.splice(0).join(""));
  for (const row of rows) if (pending.push(`${JSON.stringify(row)}\n`) === WRITTEN_AT_ONCE) flush();
  flush();
  closeSync(descriptor);
}
