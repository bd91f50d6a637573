import { addDays, type Day } from "@/lib/base/days";
import { dayName, percent } from "@/lib/base/format";
import type { AlertFacts } from "@/lib/model/alerts";
import type { AlarmState } from "@/lib/stats/alarm";
import { isUnder } from "@/lib/stats/is-under";
import type { Ending } from "./condition";
import { withdrawn } from "./watch";

export interface ClosedAlarm {
  alarm: AlarmState;
  /** The claimed rate on a day, as the config now has it. */
  claimedOn(day: Day): number | null;
  /** Its latest figures, in a sentence. */
  figures: string;
}

/** An alarm also closes when its claim is lowered or its data taken back, and that must not read as a recovery. */
export function alarmEnding(facts: AlertFacts, { alarm, claimedOn, figures }: ClosedAlarm, today: Day): Ending {
  const since = facts.since ?? today;
  const cleared = alarm.spans.at(-1)?.cleared;
  const hasCleared = cleared && cleared > since;

  let before = facts.claimed ?? 0;
  for (let day = since; day <= (hasCleared ? cleared : today); day = addDays(day, 1)) {
    const claimed = claimedOn(day);
    if (claimed === null) return withdrawn("The claims were removed, so there is no alarm.");
    if (isUnder(claimed, before)) {
      return withdrawn(`The claimed rate was lowered from ${percent(before)} to ${percent(claimed)}.`);
    }
    before = claimed;
  }
  return hasCleared
    ? { resolution: "recovered", summary: `The alarm cleared on ${dayName(cleared)}. ${figures}` }
    : {
        resolution: "withdrawn",
        summary: `Counted again, on the data and settings as they now stand, the alarm does not open. ${figures}`,
      };
}
