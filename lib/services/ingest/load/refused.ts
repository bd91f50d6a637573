import { hash } from "node:crypto";
import type { Db } from "@/db/connection";
import type { NewEvent } from "@/lib/model/events/leaf";
import type { RowText } from "@/lib/model/events/verdicts";
import {
  countRefusedRows,
  keepRefusedRow,
  refusedElsewhere,
  removeRefusedRows,
} from "@/lib/store/imports/refused-rows";
import { MIB } from "../input/limits";
import type { Batch, Refusal } from "../row/batches";

/** Past these an import's refused rows are only counted, so that a huge file in the wrong format cannot fill the disk. */
export const KEPT_REFUSALS = 10_000;
const KEPT_TEXT = 64 * MIB;

/** Sets the refused rows of one import aside. */
export class RefusedRows {
  private kept?: number;
  private keptText = 0;

  constructor(
    private readonly db: Db,
    private readonly importId: string,
  ) {}

  keep(from: { source: string; file: string }, refusals: Refusal[], now: number): void {
    for (const { line, message, raw, row, order } of refusals) {
      this.kept ??= countRefusedRows(this.db, this.importId);
      if (this.kept >= KEPT_REFUSALS || this.keptText >= KEPT_TEXT) return;
      const item = row && JSON.stringify({ row, raw, order }, (_, value) => (Number.isNaN(value) ? "NaN" : value));
      this.kept++;
      this.keptText += (raw?.length ?? 0) + (item?.length ?? 0);
      const { source, file } = from;
      keepRefusedRow(this.db, {
        import: this.importId,
        source,
        file,
        line,
        cause: message,
        at: now,
        digest: digestOf(raw),
        raw,
        item,
      });
    }
  }

  /** A row that is read again, from the same file or a grown copy, takes the place of its earlier refusal. */
  forgetEarlier({ source, file }: { source: string; file: string }, { events, refused }: Batch): void {
    const lines = [events[0], events.at(-1), refused[0], refused.at(-1)].flatMap((row) => row?.line ?? []);
    const part = { import: this.importId, source, file };
    const earlier = refusedElsewhere(this.db, part, Math.min(...lines), Math.max(...lines));
    if (earlier.length === 0) return;
    const earlierLines = new Set(earlier.map((row) => row.line));
    const readAgain = new Set(
      [...events, ...refused]
        .filter(({ line = 0 }) => earlierLines.has(line))
        .map((row) => `${row.line} ${digestOf("message" in row ? row.raw : rawOf(row))}`),
    );
    removeRefusedRows(
      this.db,
      earlier.flatMap(({ id, line, digest }) => (readAgain.has(`${line} ${digest}`) ? id : [])),
    );
  }
}

function rawOf({ text, encoded }: NewEvent<object, RowText>): string | undefined {
  return (text ?? JSON.parse(encoded?.text ?? "{}")).raw;
}

function digestOf(raw = ""): string {
  return hash("sha256", raw, "base64url").slice(0, 16);
}
