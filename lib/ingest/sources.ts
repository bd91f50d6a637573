import { type Db, prepared } from "@/db/connection";
import { compareText } from "@/lib/collections";
import type { Config } from "@/lib/config/schema";
import { followProblems } from "./follow/problems";
import { retractions } from "./imports";
import type { SourceSummary } from "./views";

interface Totals {
  name: string;
  imports: number;
  accepted: number;
  duplicate: number;
  skipped: number;
  refused: number;
  waiting: number;
  lastEvent: number | null;
  lastImport: number | null;
}

const NOTHING = { imports: 0, accepted: 0, duplicate: 0, skipped: 0, refused: 0, waiting: 0 };

/** Every source that has fed the store or that the config names: those in trouble first, then the most recent. */
export function sourceSummaries(db: Db, config: Config): SourceSummary[] {
  const fed = prepared<Totals>(db, TOTALS).all({ retracted: JSON.stringify([...retractions(db).keys()]) });
  const settings = new Map(Object.entries(config.sources));
  const problems = new Map(Object.entries(followProblems.get(db) ?? {}));
  const unfed = [...settings.keys()].filter((name) => !fed.some((source) => source.name === name));
  const iso = (at: number | null) => (at === null ? null : new Date(at).toISOString());
  return [...fed, ...unfed.map((name) => ({ name, ...NOTHING, lastEvent: null, lastImport: null }))]
    .map(({ lastEvent, lastImport, ...totals }) => ({
      ...totals,
      follow: settings.get(totals.name)?.follow ?? [],
      problems: (settings.has(totals.name) && problems.get(totals.name)) || [],
      last_event: iso(lastEvent),
      last_import: iso(lastImport),
    }))
    .sort(
      (a, b) => Number(inTrouble(b)) - Number(inTrouble(a)) || compareText(b.last_import ?? "", a.last_import ?? ""),
    );
}

function inTrouble({ waiting, problems }: SourceSummary): boolean {
  return waiting > 0 || problems.length > 0;
}

const STANDS = "id NOT IN (SELECT value FROM json_each(@retracted))";
const TOTALS = `SELECT source AS name, count(*) AS imports, total(accepted) FILTER (WHERE ${STANDS}) AS accepted,
    sum(duplicate) AS duplicate, sum(skipped) AS skipped, sum(refused) AS refused,
    (SELECT count(*) FROM refused_rows r WHERE r.source = imports.source) AS waiting,
    max(last_event) FILTER (WHERE ${STANDS}) AS lastEvent, max(heartbeat) AS lastImport
  FROM imports GROUP BY source`;
