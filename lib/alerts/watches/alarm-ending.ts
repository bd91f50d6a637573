import { dayName, percent } from "@/lib/format";
import type { AlarmState } from "@/lib/stats/alarm";
import { isUnder } from "@/lib/stats/is-under";
import type { Ending, Facts } from "../condition";
import { withdrawn } from "./watch";

/** An alarm also closes when its claim is lowered or its data taken back, and that must not read as a recovery. */
export function alarmEnding(facts: Facts, alarm: AlarmState, claimed: number | null, latest: string): Ending {
  if (claimed === null) return withdrawn("The claims were removed, so there is no alarm.");
  if (facts.claimed !== undefined && isUnder(claimed, facts.claimed)) {
    return withdrawn(`The claimed rate was lowered from ${percent(facts.claimed)} to ${percent(claimed)}.`);
  }
  const cleared = alarm.spans.at(-1)?.cleared;
  if (cleared && cleared > (facts.since ?? "")) {
    return { resolution: "recovered", summary: `The alarm cleared on ${dayName(cleared)}. ${latest}` };
  }
  return {
    resolution: "withdrawn",
    summary: `Counted again, with the data and settings as they now stand, the alarm does not open. ${latest}`,
  };
}
