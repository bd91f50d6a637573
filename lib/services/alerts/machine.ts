import { isDeepStrictEqual } from "node:util";
import type { Day } from "@/lib/base/days";
import { DAY_MS } from "@/lib/base/days";
import type { AlertFacts } from "@/lib/model/alerts";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { Condition, Ending, Observation } from "./watches/condition";

/** An alert that is open, or that was dismissed while its condition held. */
export interface ActiveAlert {
  id: string;
  facts: AlertFacts;
  dismissed: boolean;
  /** When the owner was last told of it, and what the owner knows. */
  toldAt: number;
  known: AlertFacts;
}

export type Transition =
  | { change: "opened"; condition: Condition }
  | { change: "repeated" | "changed" | "restated"; alert: ActiveAlert; condition: Condition }
  | { change: "resolved"; alert: ActiveAlert; ending: Ending }
  | { change: "ended"; alert: ActiveAlert };

/** A checker that fails for more makers within this time is still the incident that the owner was told of. */
const SAME_INCIDENT_MS = 7 * DAY_MS;

const MERGED: Ending = { resolution: "superseded", summary: "One alert now covers this checker for all its makers." };

/** What one pass changes. */
export function transitions(
  { conditions, endingOf }: Observation,
  alerts: readonly ActiveAlert[],
  clock: { now: number; today: Day },
): Transition[] {
  // Where several share a key, the oldest open one goes on.
  const active = new Map(
    alerts
      .toSorted((a, b) => Number(a.dismissed) - Number(b.dismissed))
      .toReversed()
      .map((alert) => [alert.facts.key, alert]),
  );
  const present = new Set(conditions.map(({ key }) => key));
  return [
    ...alerts.flatMap((alert) => {
      if (!present.has(alert.facts.key)) return whenGone(alert, endingOf(alert.facts), clock.today);
      return active.get(alert.facts.key) === alert ? [] : whenGone(alert, MERGED, clock.today);
    }),
    ...conditions.flatMap((condition) => whenPresent(condition, active.get(condition.key), clock.now)),
  ];
}

function whenPresent(condition: Condition, alert: ActiveAlert | undefined, now: number): Transition[] {
  if (!alert) return condition.held ? [] : [{ change: "opened", condition }];
  const { facts, known, dismissed, toldAt } = alert;
  if (condition.quiet && condition.makers)
    return [{ change: "restated", alert, condition: { ...condition, quiet: facts.quiet } }];

  const happenedAgain = (condition.incident ?? 0) > (facts.incident ?? 0);
  const hasSpread = condition.makers?.some((maker) => !known.makers?.includes(maker)) ?? false;
  const isWorse =
    condition.makers !== undefined && SEVERITIES.indexOf(condition.severity) < SEVERITIES.indexOf(known.severity);
  const isNews = !condition.held && (happenedAgain || hasSpread || isWorse);
  if (dismissed) {
    return isNews
      ? [
          { change: "ended", alert },
          { change: "opened", condition },
        ]
      : [];
  }
  if (isNews && (isWorse || Math.abs(now - toldAt) >= (happenedAgain ? DAY_MS : SAME_INCIDENT_MS)))
    return [{ change: "repeated", alert, condition }];
  const hasChanged = !isDeepStrictEqual([condition.state, condition.makers], [facts.state, facts.makers]);
  return hasChanged ? [{ change: "changed", alert, condition: { ...condition, quiet: facts.quiet } }] : [];
}

function whenGone(alert: ActiveAlert, ending: Ending | null, today: Day): Transition[] {
  // Today's counts are still growing, and an alarm on them can come and go by the minute.
  const isTooSoon = (alert.facts.since ?? "") >= today && !ending?.isFinal && ending !== MERGED;
  if (!ending || isTooSoon) return [];
  return [alert.dismissed ? { change: "ended", alert } : { change: "resolved", alert, ending }];
}
