import { groupBy } from "@/lib/base/collections";
import { count, counted } from "@/lib/base/format";
import type { ImportName } from "@/lib/model/imports";
import type { Preview, PreviewRow } from "@/lib/services/ingest/load/preview";
import type { IngestResult } from "@/lib/services/ingest/load/result";

const SHOWN_CAUSES = 10;
const SHOWN_IMPORTS = 20;

export function resultText(result: IngestResult): string {
  const { accepted, duplicate, skipped, refused } = result;
  const parts = [
    `Loaded ${counted(accepted, "event")} as ${result.import}.`,
    duplicate > 0 && `${count(duplicate)} ${duplicate === 1 ? "was" : "were"} already stored.`,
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

export function retimedWarning(earlier: string): string {
  const remedy = `dissent retract ${earlier} --reason "Its times were wrong"`;
  return `${earlier} loaded a file of this name with another --timezone or --at, and rows that are already stored keep their times. To change them, run ${remedy} and load the file again.`;
}

export function remappedWarning(earlier: string): string {
  const remedy = `dissent retract ${earlier} --reason "Loaded again with another mapping"`;
  return `${earlier} loaded a file of this name with another mapping, so its rows may now count twice. If it is the same file, run: ${remedy}`;
}

export function retractionText(retracted: number, toReload: ImportName[]): string {
  const done = `Retracted ${counted(retracted, "event")}. They can be loaded again.`;
  if (toReload.length === 0) return done;
  const more = toReload.length - SHOWN_IMPORTS;
  return [
    done,
    "Warning: these later imports held rows that were already stored. Any that the retracted import had stored are now out of the figures, so load these again:",
    ...toReload.slice(0, SHOWN_IMPORTS).map((each) => `  ${each.import}: ${each.file} (source ${each.source})`),
    ...(more > 0 ? [`  and ${count(more)} more, which --json lists`] : []),
  ].join("\n");
}

function refusalLines({ refused, problems }: IngestResult): string[] {
  if (refused === 0) return [];
  const causes = [...groupBy(problems, ({ file, message }) => `${file}\0${message}`).values()];
  const lines = causes.slice(0, SHOWN_CAUSES).map((same) => {
    const numbers = [...new Set(same.map((problem) => problem.line))];
    const listed = `${numbers.slice(0, 3).join(", ")}${numbers.length > 3 ? " and more" : ""}`;
    const where = `${numbers.length === 1 ? "line" : "lines"} ${listed}`;
    return `  ${same[0]?.file}, ${where}: ${same[0]?.message.replace(/\s+/g, " ")}`;
  });
  const next =
    "The Sources page lists them. Mend them and run the command again. If a new mapping changes the rows that did load, retract this import first.";
  return [`Refused ${counted(refused, "row")}:`, ...lines, next];
}

export function previewText(preview: Preview): string {
  const { file, format, columns, rows, readable, skipped, refused, complete, warnings } = preview;
  const tried = complete ? "" : `Of the first ${count(readable + skipped + refused)} rows, `;
  return [
    `${file}, read as ${format}. Columns: ${columns.join(", ") || "none"}`,
    ...rows.map((row) => `  line ${row.line}: ${rowText(row)}`),
    `${tried}${count(readable)} can be read, ${count(skipped)} would be skipped and ${count(refused)} refused.`,
    ...warnings.map(warningLine),
  ].join("\n");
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
