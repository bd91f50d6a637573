import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { exportEvents, listExportEvent } from "@/lib/evidence/export";
import { exportQuery } from "@/lib/evidence/queries";
import { select } from "@/lib/evidence/selection";
import { record } from "@/lib/ledger/append";

const MEDIA_TYPES = { csv: "text/csv; charset=utf-8", jsonl: "application/x-ndjson" };

export const GET = route(
  { summary: "Export events as CSV or JSON Lines", roles: ["auditor"], query: exportQuery },
  ({ store, caller, query: { format, ...filter }, now }) => {
    const selection = select(store.db, store.config(), filter, now);
    record(store.db, listExportEvent.create(now, { format }, { filter }), caller.name);
    return download(exportEvents(store.db, selection, format), `dissent-events.${format}`, MEDIA_TYPES[format]);
  },
);
