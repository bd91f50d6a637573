import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { select } from "@/lib/figures/evidence/selection";
import { exportEvents, listExportEvent } from "@/lib/services/evidence/export";
import { exportQuery } from "@/lib/services/evidence/queries";
import { record } from "@/lib/store/ledger/append";

const MEDIA_TYPES = { csv: "text/csv; charset=utf-8", jsonl: "application/x-ndjson" };

export const GET = route(
  { summary: "Export events as CSV or JSON Lines", roles: ["auditor"], query: exportQuery },
  ({ store, caller, query: { format, ...filter }, now }) => {
    const selection = select(store.db, store.config(), filter, now);
    record(store.db, listExportEvent.create(now, { format }, { filter }), caller.name);
    return download(exportEvents(store.db, selection, format), `dissent-events.${format}`, MEDIA_TYPES[format]);
  },
);
