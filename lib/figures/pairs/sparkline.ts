import { sumOf } from "@/lib/base/collections";
import { addDays, daysBetween, earliest } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import { daysIn } from "./days";
import { floorsOf } from "./floor";
import type { PairHistory } from "./history";

const MOST_STEPS = 26;
const FEWEST_STEPS = 6;
/** With fewer rejections than this to expect in a step, the line is mostly noise. */
const READABLE_REJECTIONS = 8;

export interface Sparkline extends Window {
  /** Of nearly equal length, oldest first. `rate` is null where there was no verdict, and `floor` where none was claimed. */
  steps: { rate: number | null; floor: number | null }[];
}

/** The disagreement and the floor of some pairs together, in few enough steps to read in a small picture. */
export function sparkline(histories: readonly PairHistory[], span: Window): Sparkline {
  const runs = histories.map(({ days, settings }) => ({
    days: daysIn(days, span),
    floorOn: floorsOf(settings.claims),
  }));
  const expected = sumOf(runs, ({ days, floorOn }) =>
    sumOf(days, ({ day, decided, disagreed }) => Math.max(disagreed, decided * (floorOn(day) ?? 0))),
  );
  const length = daysBetween(span.from, span.to) + 1;
  // A checker that began lately still gets steps that suit its volume.
  const began = earliest(span.to, ...runs.map(({ days }) => days[0]?.day));
  const readable =
    Math.max(FEWEST_STEPS, expected / READABLE_REJECTIONS) * (length / (daysBetween(began, span.to) + 1));
  const total = Math.min(length, MOST_STEPS, Math.floor(readable));

  const steps = Array.from({ length: total }, (_, index) => {
    const [first, next] = [Math.round((index * length) / total), Math.round(((index + 1) * length) / total)];
    const step = { from: addDays(span.from, first), to: addDays(span.from, next - 1) };
    let [decided, disagreed, claimed, least] = [0, 0, 0, 0];
    for (const { days, floorOn } of runs) {
      for (const counts of daysIn(days, step)) {
        const floor = floorOn(counts.day);
        decided += counts.decided;
        disagreed += counts.disagreed;
        claimed += floor === null ? 0 : counts.decided;
        least += counts.decided * (floor ?? 0);
      }
    }
    return {
      rate: decided > 0 ? disagreed / decided : null,
      floor: claimed > 0 ? least / claimed : (runs[0]?.floorOn(step.to) ?? null),
    };
  });
  return { ...span, steps };
}
