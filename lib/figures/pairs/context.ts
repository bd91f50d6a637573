import type { Db } from "@/db/connection";
import type { Clock } from "@/lib/base/clock";
import type { Day } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import type { Config } from "@/lib/model/config/schema";
import type { ChangesOf } from "./changes";
import type { PairHistory } from "./history";

/** All that a report may depend on. Nothing in it reads the system's clock or the erasable text, so a bundle can redo it. */
export interface ReportContext {
  db: Db;
  config: Config;
  window: Window;
  sampleWindow: Window;
  /** The time is asked of this, so that a report is known to hold for as long as the answers do. */
  clock: Clock;
  /** The window's last day, or today where the window is not over. */
  lastDay: Day;
  histories: PairHistory[];
  changesOf: ChangesOf;
  /** The days on which the owner accepted a new rate for a pair, or for a checker over all its makers. Oldest first. */
  acceptedOn(about: { maker?: string; checker: string }): Day[];
  /** The kind of finding whose events are wanted to the last, even where they are as many as the window's verdicts. */
  listInFull?: string;
}
