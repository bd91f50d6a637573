import { addDays } from "@/lib/base/days";
import { percent } from "@/lib/base/format";
import { catchEvidence, measuredCatch } from "@/lib/figures/canaries/claim";
import { isAbove } from "@/lib/figures/compare/neighbours";
import { FEWEST_ITEMS, scoreFrom } from "@/lib/figures/compare/score";
import { isMakersModel } from "@/lib/figures/independence/makers-model";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { JUDGES_BADLY, REJECTS_TOO_LITTLE } from "@/lib/model/catalogue/states";
import { floorOf } from "@/lib/model/config/pairs";
import type { Measures, PairReport } from "@/lib/model/report";
import { catchesEnough, catchesTooFew, isIndiscriminate, passesGoodWork } from "@/lib/stats/diagnosis";
import { rate } from "@/lib/stats/rate";

/** An alarm's estimate of when a fall began can be this many days early. */
const EARLY_DAYS = 2;

/** The advice to undo a checker's last change. The report holds it, so that every page gives the same. */
export function goBackAdvice(pair: PairReport, history: PairHistory, context: ReportContext): string | undefined {
  const { diagnosis, before, current, alarm, drop_alarm, catch_alarm } = pair;
  if (!before || !current.change || !current.since || diagnosis === "maker_better_or_canaries_easy") return undefined;
  // A fall well after the change starts a period of its own, so only an earlier one needs ruling out here.
  const began = alarm.began ?? drop_alarm.began ?? catch_alarm.began;
  if (began && began < addDays(current.since, -EARLY_DAYS)) return undefined;
  const record = betterRecord(pair, before);
  if (!record || isMakersModel(context, history, current.change.from)) return undefined;

  const [from, to] = [current.change.from, current.change.to].map((name) =>
    current.cause === "version" ? `version ${name}` : name,
  );
  const opening = began ? `It began with the change to ${to}.` : `The earlier ${current.cause} did better.`;
  return `${opening} First try going back to ${from}, which ${record}.`;
}

/** What speaks for the checker as it was. Undefined where it did badly too, or is not shown to have done better. */
function betterRecord({ state, claims, current }: PairReport, before: Measures): string | undefined {
  const evidence = catchEvidence(before);
  const floor = claims ? floorOf(claims) : 0;
  const didBadly =
    (before.disagreement?.high ?? 1) < floor ||
    evidence.some((one) => isIndiscriminate(one) || (claims && catchesTooFew(one, claims.catch_rate)));
  if (didBadly) return undefined;

  const caught = measuredCatch(before)?.estimate.rate;
  const metClaim = claims && evidence.some((one) => catchesEnough(one, claims.catch_rate) && passesGoodWork(one));
  if (caught && ((metClaim && isAboutJudging(state)) || scoredHigher(before, current)))
    return `caught ${percent(caught)} of known faults`;
  if (REJECTS_TOO_LITTLE.includes(state) && before.disagreement && before.disagreement.low > floor)
    return `rejected ${percent(before.disagreement.rate)} of proposals`;
  return undefined;
}

/** Whether another model or version could be the whole cure for a state. */
export function isAboutJudging(state: PairReport["state"]): boolean {
  return REJECTS_TOO_LITTLE.includes(state) || JUDGES_BADLY.includes(state);
}

/** By balanced accuracy, which needs no claims. */
function scoredHigher(before: Measures, now: Measures): boolean {
  const scoresOf = ({ labels, canaries }: Measures) => ({
    labels: scoreFrom(labels),
    canaries: scoreFrom({ ...canaries, false_rejection: rate(canaries.false_rejections, canaries.good) }),
  });
  const [earlier, later] = [scoresOf(before), scoresOf(now)];
  return (["labels", "canaries"] as const).some((source) => {
    const [then, since] = [earlier[source], later[source]];
    return Math.min(then.bad, then.good) >= FEWEST_ITEMS && since.balanced_accuracy !== null && isAbove(then, since);
  });
}
