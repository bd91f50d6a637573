import { counted, shellWord } from "@/lib/base/format";
import { href, pairHref } from "@/lib/base/links";
import { catchEvidence, measuredCatch } from "@/lib/figures/canaries/claim";
import type { ScoredChecker } from "@/lib/figures/labels/scored";
import type { PairReport } from "@/lib/model/report";
import type { MeasuredClaim, MeasuringStep, SuggestedClaims } from "@/lib/model/suggested-claims";
import { isIndiscriminate, MIN_OF_EACH_KIND } from "@/lib/stats/diagnosis";
import { rate } from "@/lib/stats/rate";
import type { Field } from "./sides";
import { unmeasuredSuccessor } from "./successor";
import { countUndecided, scoreAtWorst } from "./undecided";

/** With fewer faults than this, the lower end of an interval says more about the sample than about the checker. */
const FEWEST_BAD = 10;
/** Set-up refuses a lower catch rate, as a likely slip of units. */
const LEAST_CATCH = 0.01;
const LEAST_ERROR = 0.0001;

/** The lower ends of the current stint's intervals, as claims from today, and how to measure what is missing. */
export function suggestClaims(pair: PairReport, fields: readonly Field[]): SuggestedClaims {
  const { maker, checker, current, recent } = pair;
  // A checker that rejects everything has a fine catch rate, and claiming it would mean nothing.
  const isRandom = [current, recent].flatMap(catchEvidence).some(isIndiscriminate);
  // A claim that matched a collapse would only silence its alarm.
  const hasCollapsed = pair.state === "rubber_stamp" && (pair.alarm.open || pair.drop_alarm.open);
  const isUseless = isRandom || hasCollapsed;
  const { context } = fields[0] as Field;
  const scoredOn = (wanted: Field["source"]) =>
    fields.find(({ source }) => source === wanted)?.checkers.find((one) => one.checker === checker) as ScoredChecker;
  const measured = isUseless ? null : catchClaim(pair, scoredOn("labels"));
  const successor = measured && unmeasuredSuccessor(context, scoredOn(measured.source), maker);
  const [error, caught] = [errorClaim(pair), successor ? null : measured];
  const today = context.clock.today(context.config.timezone);
  const steps = successor
    ? [successorStep(pair, successor)]
    : error && caught
      ? []
      : measuringSteps(pair, { error, caught });
  return {
    maker,
    checker,
    claims: error && caught && { from: today, error_rate: error.claim, catch_rate: caught.claim },
    error_rate: error,
    catch_rate: caught,
    next: isUseless
      ? [
          mendStep(
            pair,
            isRandom ? "It rejects bad work hardly more often than good work" : "It has all but stopped rejecting",
          ),
        ]
      : steps,
  };
}

/** Labels are of the maker's real work, so they come before an estimate through canaries. */
function errorClaim({ current, corrected_error }: PairReport): MeasuredClaim | null {
  const interval = current.labels.error ?? corrected_error;
  if (!interval || interval.low < LEAST_ERROR) return null;
  return { claim: roundedDown(interval.low), source: current.labels.error ? "labels" : "canaries", interval };
}

/** Bad items that got no verdict may all be misses, so they count as that. */
function catchClaim({ maker, current, recent }: PairReport, onLabels: ScoredChecker): SuggestedClaims["catch_rate"] {
  const undecided = onLabels.undecided().filter((answer) => answer.maker === maker);
  const answers = () => onLabels.answers().filter((answer) => answer.maker === maker);
  const atWorst = undecided.length > 0 ? scoreAtWorst(current.labels, answers(), undecided) : current.labels;
  const labels = { ...current.labels, catch: atWorst.catch, false_rejection: atWorst.false_rejection };
  const { caught, bad, undecided_bad: unanswered } = current.canaries;
  const canaries = { ...current.canaries, catch: rate(caught, bad + unanswered) };
  const ifEnough = <Trials extends { bad: number }>(trials: Trials) =>
    trials.bad >= FEWEST_BAD ? trials : { ...trials, catch: null };
  const found = measuredCatch({ canaries: ifEnough(canaries), labels: ifEnough(labels) });
  if (!found) return null;
  const source = found.source === "labels" ? "labels" : "canaries";
  const { low } = found.estimate;
  // A few trials, or the latest ones, may already refute it.
  const isRefuted = [current, recent].some((trials) => (measuredCatch(trials)?.estimate.high ?? 1) < low);
  if (isRefuted || low < LEAST_CATCH) return null;
  const false_rejection = source === "labels" ? labels.false_rejection : rate(canaries.false_rejections, canaries.good);
  const { undecided_bad } = source === "labels" ? countUndecided(undecided) : canaries;
  return { claim: roundedDown(low), source, interval: found.estimate, false_rejection, undecided: undecided_bad };
}

/** To two significant digits. */
function roundedDown(share: number): number {
  const scale = 10 ** (1 - Math.floor(Math.log10(share)));
  return Math.floor(share * scale) / scale;
}

function mendStep(pair: PairReport, why: string): MeasuringStep {
  return {
    text: `${why}, so no catch rate is offered. Mend the checker first.`,
    link: { label: "See what it catches", href: `${pairHref(pair)}#catch` },
  };
}

function successorStep({ maker, checker }: PairReport, successor: string): MeasuringStep {
  return {
    text: `No catch rate is offered, because what is measured dates from before ${successor}, which gave the latest verdicts. Run ${successor} on new proposals and label them, or send it canaries.`,
    link: { label: "Compare its models and versions", href: `${href("/compare", { maker })}#versus` },
    command: `dissent compare --maker ${shellWord(maker)} --checker ${shellWord(checker)} --checker ${shellWord(`${checker}@${successor}`)}`,
  };
}

function measuringSteps(pair: PairReport, has: { error: unknown; caught: unknown }): MeasuringStep[] {
  const { maker, checker, current } = pair;
  const { labels, canaries } = current;
  const wanted = !has.error && !has.caught ? "both rates" : has.error ? "the catch rate" : "the error rate";
  const lack =
    labels.method === null
      ? "It takes 10 approvals and 10 rejections, drawn at random."
      : `So far ${counted(labels.bad, "label says", "labels say")} bad, which settles too little, so draw more.`;
  const label: MeasuringStep = {
    text: `Label spot checks to measure ${wanted} on real work. ${lack}`,
    link: { label: "Label spot checks", href: href("/spot-checks", { maker, checker, size: 10 }) },
  };
  if (has.caught && Math.min(canaries.bad, canaries.good) >= MIN_OF_EACH_KIND) return [label];
  const run: MeasuringStep = {
    text:
      `Or run canaries: ${FEWEST_BAD} known-bad ones measure the catch rate, and ${MIN_OF_EACH_KIND} known-bad with ` +
      `${MIN_OF_EACH_KIND} known-good the error rate. So far it has answered ${canaries.bad} known-bad and ${canaries.good} known-good. The config must say how to reach the checker.`,
    link: { label: "Go to its canaries", href: `${pairHref(pair)}#canaries` },
    command: `dissent canary run --maker ${shellWord(maker)} --checker ${shellWord(checker)} --count 60`,
  };
  return [label, run];
}
