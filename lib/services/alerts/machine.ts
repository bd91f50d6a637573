import { DAY_MS, type Day } from "@/lib/base/days";
import type { AlertFacts } from "@/lib/model/alerts";
import type { Condition, Ending, Observation } from "./watches/condition";

/** An alert that is open, or that was dismissed while its condition held. */
export interface ActiveAlert {
  id: string;
  facts: AlertFacts;
  dismissed: boolean;
  /** When the owner was last told of it. */
  toldAt: number;
}

export type Transition =
  | { change: "opened"; condition: Condition }
  | { change: "repeated"; alert: ActiveAlert; condition: Condition }
  | { change: "resolved"; alert: ActiveAlert; ending: Ending }
  | { change: "ended"; alert: ActiveAlert };

/** What one pass changes. */
export function transitions(
  { conditions, endingOf }: Observation,
  alerts: readonly ActiveAlert[],
  clock: { now: number; today: Day },
): Transition[] {
  const standing = new Map(alerts.map((alert) => [alert.facts.key, alert]));
  const present = new Set(conditions.map(({ key }) => key));
  return [
    ...alerts.flatMap((alert) => (present.has(alert.facts.key) ? [] : whenGone(alert, endingOf, clock.today))),
    ...conditions.flatMap((condition) => whenPresent(condition, standing.get(condition.key), clock.now)),
  ];
}

function whenPresent(condition: Condition, alert: ActiveAlert | undefined, now: number): Transition[] {
  if (condition.held) return [];
  if (!alert) return [{ change: "opened", condition }];
  const happenedAgain = (condition.incident ?? 0) > (alert.facts.incident ?? 0);
  if (!happenedAgain) return [];
  if (alert.dismissed) {
    return [
      { change: "ended", alert },
      { change: "opened", condition },
    ];
  }
  return Math.abs(now - alert.toldAt) >= DAY_MS ? [{ change: "repeated", alert, condition }] : [];
}

function whenGone(alert: ActiveAlert, endingOf: Observation["endingOf"], today: Day): Transition[] {
  // Today's counts are still growing, and an alarm on them can come and go by the minute.
  if (alert.facts.since !== undefined && alert.facts.since >= today) return [];
  const ending = endingOf(alert.facts);
  if (!ending) return [];
  return [alert.dismissed ? { change: "ended", alert } : { change: "resolved", alert, ending }];
}
