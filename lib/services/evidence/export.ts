import { stringify } from "csv-stringify/sync";
import type { Db } from "@/db/connection";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import type { Selection } from "@/lib/figures/evidence/selection";
import { eventType } from "@/lib/model/events/event-type";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { walkEvents } from "./list";

export const EXPORT_FORMATS = ["csv", "jsonl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The filter is text, since a search may name a person. */
export const listExportEvent = eventType<{ format: ExportFormat }, { filter: EvidenceFilter }>("export");

const DATA_COLUMNS = [
  "maker",
  "checker",
  "verdict",
  "truth",
  "gate",
  "decision",
  "action_class",
  "proposal",
  "token_id",
  "content_hash",
  "message_id",
];
const COLUMNS = [
  "seq",
  "type",
  "at",
  ...DATA_COLUMNS,
  "reason",
  "counted",
  "retracted",
  "source",
  "line",
  "import",
  "key",
  "recorded",
  "data",
];

/** A selection as text, a piece at a time, newest first. */
export async function* exportEvents(db: Db, selection: Selection, format: ExportFormat): AsyncGenerator<string> {
  // Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
  if (format === "csv") yield stringify([COLUMNS], { bom: true });
  for await (const seqs of walkEvents(db, selection)) {
    const events = eventViews(db, seqs);
    yield format === "csv" ? csvRows(events) : events.map((event) => `${JSON.stringify(event)}\n`).join("");
  }
}

function csvRows(events: EventView[]): string {
  const rows = events.map((event) => ({
    ...event.data,
    ...event.origin,
    ...event,
    reason: event.text?.reason ?? event.data.reason,
    counted: event.counted.join(" "),
    data: JSON.stringify(event.data),
  }));
  return stringify(rows, { columns: COLUMNS, cast: { boolean: String, string: defused } });
}

/**
 * Spreadsheets run a cell that starts with one of these signs. One set to another separator starts a cell after a
 * semicolon, tab or line break too.
 */
function defused(cell: string): string {
  return cell.replace(/(?=[=+\-@＝＋－＠])(?<=(?:^|[;\t\r\n])[\s"]*)/gu, "'");
}
