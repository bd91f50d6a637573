import type { AlertFacts, AlertText, Resolution } from "@/lib/model/alerts";
import type { Kind } from "@/lib/model/catalogue/alerts";
import { CATALOGUE, pageOf } from "@/lib/model/catalogue/alerts";

/** Something that is wrong at the time of a pass. */
export interface Condition extends AlertFacts, AlertText {
  /** It keeps an open alert open, but opens none: it is too early to tell, or another alert has the same cause. */
  held?: boolean;
}

export interface Ending {
  resolution: Resolution;
  /** Set where more of today's verdicts cannot undo it. */
  isFinal?: boolean;
  summary: string;
}

type Described = Omit<Condition, "kind" | "key" | "severity" | "page" | "next"> & Partial<Condition>;

/** A condition, with the catalogue's severity, page and next step unless it has its own. `names` tell it from others of its kind. */
export function newCondition(kind: Kind, names: string[], described: Described): Condition {
  const { severity, next } = CATALOGUE[kind];
  return { kind, key: conditionKey(kind, ...names), severity, page: pageOf(kind, described.about), next, ...described };
}

export function conditionKey(kind: Kind, ...names: string[]): string {
  return JSON.stringify([kind, ...names]);
}

export interface Observation {
  conditions: readonly Condition[];
  /** Why an alert's condition is gone. Null where nothing shows that it is over: no data is never a recovery. */
  endingOf(facts: AlertFacts): Ending | null;
}
