import type { Db } from "@/db/connection";
import type { Config } from "@/lib/config/schema";
import type { Window } from "@/lib/time/window";
import type { PairHistory } from "./history";
import type { Check, Finding } from "./types";

/** All that a report may depend on. Nothing in it reads the clock or the erasable text, so a bundle can redo it. */
export interface ReportContext {
  db: Db;
  config: Config;
  window: Window;
  sampleWindow: Window;
  now: number;
  histories: PairHistory[];
  /** The kind of finding whose events are wanted to the last, even where they are as many as the window's verdicts. */
  listInFull?: string;
}

/** How many of a finding's events the report lists. */
export const LISTED_EVENTS = 100;

/** What a source of findings gives. Here `events` is whole; the report shortens it. */
export interface Audit {
  findings: Finding[];
  checks: Check[];
}
