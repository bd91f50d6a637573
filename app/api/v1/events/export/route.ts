import { download, headOnly } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { whenWritable } from "@/db/write-lock";
import { select } from "@/lib/figures/evidence/selection";
import { exportEvents, listExportEvent } from "@/lib/services/evidence/export";
import { exportQuery } from "@/lib/services/evidence/queries";
import { SAMPLE_SIZE, sampleEvents } from "@/lib/services/evidence/sample";
import { record } from "@/lib/store/ledger/append";

const MEDIA_TYPES = { csv: "text/csv; charset=utf-8", jsonl: "application/x-ndjson" };

export const GET = route(
  {
    summary: "Export events, or a seeded sample of them, as CSV or JSON Lines",
    roles: ["auditor"],
    query: exportQuery,
  },
  async ({ store, request, caller, query: { format, seed, size = SAMPLE_SIZE, through, ...filter }, now }) => {
    const selection = select(store.db, store.config(), filter, now);
    if (request.method === "HEAD") return headOnly(MEDIA_TYPES[format]);
    const sample = seed === undefined ? undefined : await sampleEvents(store.db, selection, { seed, size, through });
    const drawn = sample && { seed: sample.seed, size, through: sample.through, population: sample.population };
    const made = listExportEvent.create(now, { format }, { filter, sample: drawn });
    await whenWritable(store.db, () => record(store.db, made, caller.name));
    const rows = exportEvents(store.db, selection, { format, type: filter.type, sample });
    return download(rows, `dissent-${sample ? "sample" : "events"}.${format}`, MEDIA_TYPES[format]);
  },
);
