import type { Day } from "@/lib/base/days";
import { addDays, latest } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { catchEvidence, measuredCatch } from "@/lib/figures/canaries/claim";
import type { PairCanaries } from "@/lib/figures/canaries/figures";
import type { LabelsOf } from "@/lib/figures/labels/figures";
import type { CheckChange } from "@/lib/figures/pairs/changes";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { floorReport, floorsOf, withMissingVotes } from "@/lib/figures/pairs/floor";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { latestVerdicts, mayBeFailures, rejectsEverything, silenceOf } from "@/lib/figures/pairs/latest";
import { failingModels } from "@/lib/figures/pairs/side-by-side";
import { worstState } from "@/lib/model/catalogue/states";
import { claimOn, pairKey, partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import type { Independence, Measures, PairReport, Recent, Stint } from "@/lib/model/report";
import { correctedError, expectedEscapes } from "@/lib/stats/corrected-error";
import { CATCH_MARGIN, catchesTooFew, diagnose, isIndiscriminate } from "@/lib/stats/diagnosis";
import { isSurge } from "@/lib/stats/drop-alarm";
import { impliedCeiling } from "@/lib/stats/status";
import { goBackAdvice } from "./go-back";
import type { ClaimedAt } from "./since-claim";
import { sinceClaim } from "./since-claim";
import { ownState, recentRates, SAMPLE_DAYS } from "./state";
import { measure, stintOf, stintStarts } from "./stints";

/** What is read once for all pairs. */
export interface PairEvidence extends Pick<Recent, "caps" | "gaps" | "repeats"> {
  canaries: PairCanaries;
  labelsOf: LabelsOf;
  independence: Independence;
  claimedAt: ClaimedAt;
}

export function pairReport(pair: PairHistory, evidence: PairEvidence, context: ReportContext): PairReport {
  const { maker, checker, configured, settings, days, panel } = pair;
  const { canaries, labelsOf, independence, claimedAt, caps, gaps, repeats } = evidence;
  const { window, sampleWindow, lastDay } = context;
  const floorOn = floorsOf(settings.claims);
  const counted = floorReport(days, floorOn, context.acceptedOn(pair), context);
  const held = panel ? withMissingVotes(counted) : counted;
  const claim = claimOn(settings.claims, lastDay);
  const claims = claim ? { error_rate: claim.error_rate, catch_rate: claim.catch_rate } : null;

  const measurable = { pair, canaries, labelsOf };
  const starts = stintStarts(pair, held, canaries, context.changesOf(pair));
  const [start, previous] = [starts.at(-1), starts.at(-2)];
  const spans = { verdicts: window, sample: sampleWindow };
  const current = stintOf(start, measure(measurable, { start }, spans));
  const before = start ? stintOf(previous, measure(measurable, { start: previous, end: start }, spans)) : null;

  const rates = recentRates({ days, floorOn, held, isPanel: panel !== undefined, since: start?.since }, lastDay);
  // Counted back from the last thing known of it, since going quiet must not clear a checker's record.
  const lastKnown = latest(days.at(-1)?.day ?? "", canaries.reveals.at(-1)?.[0]) || lastDay;
  const triedIn = (length: number) => {
    const sample = { from: lastDays(length, lastKnown).from, to: latest(lastDay, lastKnown) };
    return measure(measurable, { start }, { verdicts: rates.days ?? sample, sample });
  };
  const [fortnight, quarter] = [triedIn(COLLAPSE_DAYS), triedIn(SAMPLE_DAYS)];
  const tried = claims && hidesCollapse(quarter, fortnight, claims.catch_rate) ? fortnight : quarter;
  // Earlier trials cannot support a dated claim. They still count against it, or a new claim would clear any record.
  const claimedOn =
    claim?.from && claim.from >= (tried.scope.labels?.from ?? "") && !speaksAgainst(tried, claim.catch_rate)
      ? claim.from
      : null;
  // A panel's undecided proposals are no errors of its own, so it is given no streams to count them in.
  const newest = latestVerdicts(context, days, panel ? [] : pair.streams);
  const recent: Recent = {
    ...(claimedOn ? sinceClaim(measurable, tried, { day: claimedOn, at: claimedAt(pair, claimedOn) }) : tried),
    claimed_on: claimedOn,
    ...rates,
    latest: newest,
    last_change: lastChange(context.changesOf(pair), rates.days?.from ?? lastDay),
    surge: isSurge({ k: newest.disagreed, n: newest.verdicts - newest.undecided }, held.drop_alarm.usual_rate),
    failing_models: failingModels(context, pair),
    rejects_everything: rejectsEverything(context, pair),
    may_be_failures: mayBeFailures(context, pair, rates.days),
    silence: silenceOf(context, pair),
    caps,
    seats: [],
    gaps,
    repeats,
  };

  const report = {
    configured,
    claims,
    diagnosis: diagnose({
      claims: claims && { errorRate: claims.error_rate, catchRate: claims.catch_rate },
      floor: recent.floor,
      disagreement: recent.disagreement,
      alarmOpen: held.alarm.open,
      dropAlarmOpen: held.drop_alarm.open,
      catchAlarmOpen: canaries.alarm.open,
      evidence: catchEvidence(recent),
    }),
    ...held,
    implied_ceiling: claims && current.disagreement ? impliedCeiling(current.disagreement, claims.error_rate) : null,
    catch_alarm: canaries.alarm,
    canaries: canaries.figuresIn({ ...sampleWindow, version: canaries.version }),
    labels: labelsOf(pair, sampleWindow).figures,
    current,
    before,
    recent,
    ...estimates(current, claims),
    independence,
  };
  const judged = { maker, checker, state: ownState({ maker, checker, ...report }, lastDay), ...report };
  const go_back = goBackAdvice(judged, pair, context);
  return go_back ? { ...judged, go_back } : judged;
}

function speaksAgainst(trials: Measures, claimed: number): boolean {
  return catchEvidence(trials).some((source) => catchesTooFew(source, claimed) || isIndiscriminate(source));
}

const COLLAPSE_DAYS = 14;

/** Months of good trials must not outweigh a fortnight whose own interval is far under the claim. */
function hidesCollapse(quarter: Measures, fortnight: Measures, claimed: number): boolean {
  const atBest = (measures: Measures) => measuredCatch(measures)?.estimate.high ?? 1;
  return atBest(quarter) >= claimed && atBest(fortnight) < claimed - CATCH_MARGIN;
}

/** How long before a fall a change may still be its cause. */
const SUSPECT_DAYS = 14;

function lastChange(changes: CheckChange[], from: Day): Recent["last_change"] {
  const change = changes.findLast(({ day }) => day >= addDays(from, -SUSPECT_DAYS));
  return change ? { day: change.day, role: change.role, what: change.what, from: change.from, to: change.to } : null;
}

/** The maker's error rate and the faults let through, in the current stint alone. */
function estimates(current: Stint, claims: PairReport["claims"]) {
  const { verdicts, canaries } = current;
  const { estimate, why_not } = correctedError({
    live: { k: verdicts.disagreed, n: verdicts.decided },
    bad: { k: canaries.caught, n: canaries.bad },
    good: { k: canaries.false_rejections, n: canaries.good },
  });
  const escapes = (escapes_error_rate: PairReport["escapes_error_rate"], expected_escapes: number | null) => ({
    corrected_error: estimate,
    corrected_error_why_not: why_not,
    expected_escapes,
    escapes_error_rate,
  });
  if (estimate && canaries.catch)
    return escapes("corrected", expectedEscapes(verdicts.decided, estimate.rate, canaries.catch.rate));

  // The verdicts of a checker that misses most faults say nothing of the maker, so the claim is all there is to go by.
  const measured = measuredCatch(current)?.estimate;
  if (!claims || verdicts.decided === 0 || typeof measured?.rate !== "number" || measured.high >= 0.5)
    return escapes(null, null);
  return escapes("claimed", expectedEscapes(verdicts.decided, claims.error_rate, measured.rate));
}

/** Makes each declared panel no better than its worst seat. A seat that never voted on this maker's work is silent. */
export function withSeats(pairs: PairReport[], config: Config): PairReport[] {
  const partyFor = partyNamer(config);
  const states = new Map(pairs.map((pair) => [pairKey(pair), pair.state]));
  return pairs.map((pair) => {
    const panel = Object.hasOwn(config.panels, pair.checker) ? config.panels[pair.checker] : undefined;
    if (!panel || pair.state === "dormant") return pair;
    const seats = panel.seats.map((checker) => {
      const state = states.get(pairKey({ maker: pair.maker, checker: partyFor(checker) }));
      return { checker, state: state === undefined || state === "dormant" ? "silent" : state };
    });
    // The claims may be the panel's alone, and its seats need none.
    const parts = seats.flatMap(({ state }) => (state === "unclaimed" ? [] : state));
    return { ...pair, state: worstState([pair.state, ...parts]) ?? pair.state, recent: { ...pair.recent, seats } };
  });
}
