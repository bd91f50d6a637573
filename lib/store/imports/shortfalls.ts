import type { Db } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import { counted } from "@/lib/base/format";
import type { Config } from "@/lib/model/config/schema";
import { ingestInProgress } from "./imports";
import { sourceSummaries } from "./sources";

/** What has not reached the ledger. No report can know of it, so it is shown beside one. */
export interface Shortfalls {
  /** Rows that were set aside, from any week. They may be the very rejections that a figure lacks. */
  refusedRows: number;
  /** Whether a file is half loaded. */
  loading: boolean;
  /** What stood in the way of followed sources when the server last looked. */
  sourceProblems: { source: string; problems: string[] }[];
}

export function shortfalls(db: Db, config: Config, now: number): Shortfalls {
  const sources = sourceSummaries(db, config);
  return {
    refusedRows: sumOf(sources, ({ waiting }) => waiting),
    loading: ingestInProgress(db, now),
    sourceProblems: sources.flatMap(({ name, problems }) => (problems.length > 0 ? { source: name, problems } : [])),
  };
}

/** A sentence or two for each shortfall, in plain text. */
export function shortfallLines({ refusedRows, loading, sourceProblems }: Shortfalls): string[] {
  return [
    ...(refusedRows > 0
      ? [`${counted(refusedRows, "row")} could not be loaded. No figure counts what was refused.`]
      : []),
    ...sourceProblems.map(
      ({ source, problems }) => `The source ${source} is not being read in full. ${problems.join(" ")}`,
    ),
    ...(loading ? ["A file is still loading, so these figures are not final."] : []),
  ];
}
