import { groupBy } from "@/lib/base/collections";
import { count, counted, percent } from "@/lib/base/format";
import type { ImportName } from "@/lib/model/imports";
import type { Preview, PreviewRow } from "@/lib/services/ingest/load/preview";
import type { IngestResult } from "@/lib/services/ingest/load/result";
import type { RemapResult } from "@/lib/services/ingest/remap";
import type { Retracted } from "@/lib/services/ingest/retract";
import { table } from "./table";

const SHOWN_CAUSES = 10;
const SHOWN_IMPORTS = 20;

export function resultText(result: IngestResult): string {
  const { accepted, duplicate, skipped, refused } = result;
  const parts = [
    `Loaded ${counted(accepted, "event")} as ${result.import}.`,
    duplicate > 0 && `${count(duplicate)} ${duplicate === 1 ? "was" : "were"} already stored.`,
    result.corrected &&
      `This mapping reads ${count(result.corrected)} of those in another way, and has corrected them.`,
    accepted + duplicate + skipped + refused === 0 && "The input holds no rows.",
  ];
  const skips = Object.entries(result.skipped_reasons).map(([why, rows]) => `Skipped ${count(rows)}: ${why}.`);
  return [parts.filter(Boolean).join(" "), ...skips, ...refusalLines(result), ...result.warnings.map(warningLine)].join(
    "\n",
  );
}

function warningLine(warning: string): string {
  return `Warning: ${warning}`;
}

export function remapText({ imports, corrected, accepted, removed, refused, warnings }: RemapResult): string {
  const parts = [
    `Read ${counted(imports.length, "import")} again, and corrected ${counted(corrected, "event")}.`,
    accepted > 0 && `Added ${count(accepted)} that the earlier mapping did not give.`,
    removed > 0 && `Took out ${count(removed)} that the new mapping does not give.`,
    refused > 0 && `The Sources page lists the ${counted(refused, "row")} still refused.`,
  ];
  return [parts.filter(Boolean).join(" "), ...warnings.map(warningLine)].join("\n");
}

export function retractionText({ retracted, kept }: Retracted, toReload: ImportName[]): string {
  const rest =
    kept > 0
      ? `Other imports hold the rows of ${count(kept)}, which still count as theirs.`
      : "They can be loaded again.";
  const done = `Retracted ${counted(retracted, "event")}. ${rest}`;
  if (toReload.length === 0) return done;
  const more = toReload.length - SHOWN_IMPORTS;
  return [
    done,
    "Warning: these later imports, made by an earlier version, held rows that were already stored. Any that the retracted import had stored are now out of the figures, so load these again:",
    ...toReload.slice(0, SHOWN_IMPORTS).map((each) => `  ${each.import}: ${each.file} (source ${each.source})`),
    ...(more > 0 ? [`  and ${count(more)} more, which --json lists`] : []),
  ].join("\n");
}

function refusalLines({ refused, problems }: IngestResult): string[] {
  if (refused === 0) return [];
  const causes = [...groupBy(problems, ({ file, message }) => `${file}\0${message}`).values()];
  const lines = causes.slice(0, SHOWN_CAUSES).map((same) => {
    const numbers = [...new Set(same.map(({ line, row }) => (row ? `${line} (row ${row})` : line)))];
    const listed = `${numbers.slice(0, 3).join(", ")}${numbers.length > 3 ? " and more" : ""}`;
    const where = `${numbers.length === 1 ? "line" : "lines"} ${listed}`;
    return `  ${same[0]?.file}, ${where}: ${same[0]?.message.replace(/\s+/g, " ")}`;
  });
  const next = "The Sources page lists them. Mend them and run the command again.";
  return [`Refused ${counted(refused, "row")}:`, ...lines, next];
}

export function previewText(preview: Preview): string {
  const { file, format, columns, rows, readable, skipped, refused, duplicate, corrected, unread, warnings } = preview;
  const words = preview.words.map(({ field, word, meaning, rows }) => [
    word,
    field,
    meaning ?? "(no meaning)",
    count(rows),
  ]);
  const rates = preview.checkers.map(({ checker, decided, disagreed, undecided, rate }) => [
    checker,
    `${count(disagreed)} of ${count(decided)}`,
    rate === null ? "none" : percent(rate),
    count(undecided),
  ]);
  const stored = `Of those that can be read, ${count(duplicate)} ${duplicate === 1 ? "is" : "are"} already stored`;
  const blocks = [
    [
      `${file}, read as ${format}. Columns: ${columns.join(", ") || "none"}`,
      ...rows.map((row) => `  line ${row.line}${row.row ? ` (row ${row.row})` : ""}: ${rowText(row)}`),
    ],
    [
      words.length > 0 && table([["Word", "As a", "Means", "Rows"], ...words]),
      preview.more_words > 0 && `and at least ${counted(preview.more_words, "other word")}`,
    ],
    [rates.length > 0 && table([["Checker", "Rejected", "Rate", "No verdict"], ...rates])],
    [
      `${count(readable)} can be read, ${count(skipped)} would be skipped and ${count(refused)} refused.`,
      duplicate > 0 &&
        (corrected > 0 ? `${stored}, and ${count(corrected)} of these would be corrected.` : `${stored}.`),
      ...Object.entries(preview.skipped_reasons).map(([why, rows]) => `Skipped ${count(rows)}: ${why}.`),
      preview.stored_unreadable > 0 &&
        `Stored already, but not readable with this mapping: ${count(preview.stored_unreadable)}.`,
      unread.length > 0 && `Left unread: ${unread.join(", ")}.`,
      ...warnings.map(warningLine),
    ],
  ];
  return blocks
    .map((lines) => lines.filter(Boolean).join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

function rowText(row: PreviewRow): string {
  if ("message" in row) return `refused. ${row.message.replace(/\s+/g, " ")}`;
  const { type, at, ...fields } = row.event;
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return [type, at, ...given.map(([field, value]) => `${field}=${JSON.stringify(value)}`)].join(" ");
}

/** Shows how far a long import is: in place on a terminal, and now and then in a log. */
export function progressLine(stream: NodeJS.WriteStream) {
  const everyMs = stream.isTTY ? 250 : 5000;
  const erase = stream.isTTY ? "\r\x1b[K" : "";
  let due = Date.now() + Math.max(1000, everyMs);
  return {
    show({ accepted, duplicate, skipped, refused }: IngestResult, share: number): void {
      if (Date.now() < due) return;
      due = Date.now() + everyMs;
      const text = `Read ${count(accepted + duplicate + skipped + refused)} rows (${Math.floor(share * 100)}%)`;
      stream.write(stream.isTTY ? erase + text : `${text}\n`);
    },
    clear: () => stream.write(erase),
  };
}
