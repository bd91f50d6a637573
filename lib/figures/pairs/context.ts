import type { Db } from "@/db/connection";
import type { Window } from "@/lib/base/window";
import type { Config } from "@/lib/model/config/schema";
import type { PairHistory } from "./history";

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
