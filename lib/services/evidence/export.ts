import { stringify } from "csv-stringify/sync";
import type { Db } from "@/db/connection";
import { senderOf } from "@/lib/figures/evidence/describe";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import type { Selection } from "@/lib/figures/evidence/selection";
import { eventType } from "@/lib/model/events/event-type";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { COMMON_COLUMNS, furtherColumns } from "./export-columns";
import { walkEvents } from "./list";
import type { Sample } from "./sample";

export const EXPORT_FORMATS = ["csv", "jsonl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The filter and the seed are text, since either may name a person. */
export const listExportEvent = eventType<
  { format: ExportFormat },
  { filter: EvidenceFilter; sample?: Omit<Sample, "events"> }
>("export");

interface ExportOptions {
  format: ExportFormat;
  /** The one type of event that the selection holds, if the filter names it. */
  type?: string;
  /** Exported in place of the whole selection. */
  sample?: Sample;
}

/** A selection as text, a piece at a time, newest first. Each row of a sample says how to draw that sample again. */
export async function* exportEvents(db: Db, selection: Selection, options: ExportOptions): AsyncGenerator<string> {
  const { format, type, sample } = options;
  const drawn = sample && {
    sample_seed: sample.seed,
    sample_size: sample.size,
    sample_through: sample.through,
    sample_population: sample.population,
  };
  const columns = [...COMMON_COLUMNS, ...furtherColumns(type), ...Object.keys(drawn ?? {})];
  const rowsOf = (events: EventView[]) =>
    format === "csv"
      ? stringify(
          events.map((event) => ({ ...cellsOf(event), ...drawn })),
          { columns, cast: CELLS },
        )
      : events.map((event) => `${JSON.stringify({ ...event, ...drawn })}\n`).join("");
  // Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
  if (format === "csv") yield stringify([columns], { bom: true });
  if (sample) yield rowsOf(sample.events);
  else for await (const seqs of walkEvents(db, selection)) yield rowsOf(eventViews(db, seqs));
}

function cellsOf(event: EventView): Record<string, unknown> {
  const { data, text, origin } = event;
  return {
    ...text,
    ...data,
    ...origin,
    ...event,
    reason: text?.reason ?? data.reason,
    reason_code: data.reason,
    sender: senderOf(event),
    expires: typeof data.expires === "number" ? new Date(data.expires).toISOString() : undefined,
    held: event.held ?? false,
    counted: event.counted.join(" "),
    data: JSON.stringify(data),
  };
}

const CELLS = {
  boolean: String,
  string: defused,
  object: (value: object) => defused(Array.isArray(value) ? value.join(", ") : JSON.stringify(value)),
};

/**
 * Spreadsheets run a cell that starts with one of these signs. One set to another separator starts a cell after a
 * semicolon, tab or line break too.
 */
function defused(cell: string): string {
  return cell.replace(/(?=[=+\-@＝＋－＠])(?<=(?:^|[;\t\r\n])[\s"]*)/gu, "'");
}
