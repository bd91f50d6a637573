import { addDays, type Day } from "@/lib/base/days";
import { percent } from "@/lib/base/format";
import { catchEvidence, measuredCatch } from "@/lib/figures/canaries/claim";
import { JUDGES_BADLY, REJECTS_TOO_LITTLE, severityOf } from "@/lib/model/catalogue/states";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { Measures, PairReport } from "@/lib/model/report";
import { catchesEnough, catchesTooFew, isIndiscriminate, passesGoodWork } from "@/lib/stats/diagnosis";
import { type Estimate, rate } from "@/lib/stats/rate";
import { link, type Prose } from "./prose";

/** A rate, and the counts behind it. */
export interface Reading {
  estimate: Estimate;
  counts: Prose;
}

export interface MeasureRow {
  measure: "disagreement" | "catch_rate" | "false_rejections";
  /** The least that it should be: the floor, or the claimed catch rate. */
  least?: number;
  before?: Reading;
  now?: Reading;
  /** The days that the state rests on, where they fall short and the longer run hides that. */
  lately?: Reading;
}

/** A pair's three rates, before and since the last change of its checker or fall in its rejections. */
export function beforeAndNow({ maker, checker, state, claims, before, current, recent }: PairReport): MeasureRow[] {
  const row = (measure: MeasureRow["measure"], read: Reader, least?: number): MeasureRow => {
    const [then, now, lately] = [before, current, recent].map(
      (one) => (one && read(one, { maker, checker })) ?? undefined,
    );
    const isUnder = (reading?: Reading) => (reading?.estimate.rate ?? 1) < (least ?? 0);
    const isHidden = severityOf(state) && isUnder(lately) && !isUnder(now);
    return { measure, least, before: then, now, lately: isHidden ? lately : undefined };
  };
  return [
    row("disagreement", readDisagreement, claims ? claims.error_rate * claims.catch_rate : undefined),
    row("catch_rate", readCatch, claims?.catch_rate),
    row("false_rejections", readFalseRejections),
  ];
}

type Reader = (measures: Measures, names: EvidenceFilter) => Reading | undefined;

const readDisagreement: Reader = ({ disagreement, verdicts, scope }, names) => {
  if (!disagreement) return undefined;
  const of = (counted: "disagreed" | "decided") => link(verdicts[counted], { ...names, ...scope.verdicts, counted });
  return { estimate: disagreement, counts: ["rejected ", of("disagreed"), " of ", of("decided")] };
};

const readCatch: Reader = (measures, names) => {
  const { canaries, labels, scope } = measures;
  const measured = measuredCatch(measures);
  if (!measured) return undefined;
  const [trials, labelled] = [
    { ...names, ...scope.canaries },
    { ...names, ...scope.labels },
  ];
  // Labels may be weighted, so their rate is not one count over another.
  const counts =
    measured.source === "canaries"
      ? [
          link(canaries.caught, { ...trials, canary: "caught" }),
          " of ",
          link(canaries.bad, { ...trials, canary: "bad" }),
          canaries.bad === 1 ? " canary" : " canaries",
        ]
      : [
          "by labels: ",
          link(labels.caught, { ...labelled, counted: "caught" }),
          " caught, ",
          link(labels.bad - labels.caught, { ...labelled, counted: "missed" }),
          " missed",
        ];
  return { estimate: measured.estimate, counts };
};

/** From the same source as the catch rate, where that has seen good work. */
const readFalseRejections: Reader = (measures, names) => {
  const { canaries, labels, scope } = measures;
  const ofCanaries = rate(canaries.false_rejections, canaries.good);
  if (labels.false_rejection && (!ofCanaries || measuredCatch(measures)?.source === "labels")) {
    const labelled = { ...names, ...scope.labels };
    return {
      estimate: labels.false_rejection,
      counts: [
        "by labels: ",
        link(labels.false_rejections, { ...labelled, counted: "false_rejection" }),
        " rejected, ",
        link(labels.good - labels.false_rejections, { ...labelled, counted: "passed" }),
        " approved",
      ],
    };
  }
  if (!ofCanaries) return undefined;
  const trials = { ...names, ...scope.canaries };
  return {
    estimate: ofCanaries,
    counts: [
      link(canaries.false_rejections, { ...trials, canary: "false_rejection" }),
      " of ",
      link(canaries.good, { ...trials, canary: "good" }),
      canaries.good === 1 ? " canary" : " canaries",
    ],
  };
};

/** An alarm's estimate of when a fall began can be this many days early. */
const EARLY_DAYS = 2;

/** The advice to undo a change of the checker, where the trouble that began on `since` came with it and all was well before. */
export function goBackSentence(pair: PairReport, since: Day | null): string | undefined {
  const { state, diagnosis, claims, before, current } = pair;
  if (!before || !current.change || !current.since || diagnosis === "maker_better_or_canaries_easy") return undefined;
  if (![...REJECTS_TOO_LITTLE, ...JUDGES_BADLY].includes(state)) return undefined;
  if (since && since < addDays(current.since, -EARLY_DAYS)) return undefined;
  const evidence = catchEvidence(before);
  const floor = claims ? claims.error_rate * claims.catch_rate : 0;
  const didBadly =
    (before.disagreement?.high ?? 1) < floor ||
    evidence.some((one) => isIndiscriminate(one) || (claims && catchesTooFew(one, claims.catch_rate)));
  if (didBadly) return undefined;

  const caught = measuredCatch(before)?.estimate.rate;
  let record: string;
  if (claims && caught && evidence.some((one) => catchesEnough(one, claims.catch_rate) && passesGoodWork(one))) {
    record = `caught ${percent(caught)} of known faults`;
  } else if (REJECTS_TOO_LITTLE.includes(state) && before.disagreement && before.disagreement.low > floor) {
    record = `rejected ${percent(before.disagreement.rate)} of proposals`;
  } else return undefined;
  const [from, to] = [current.change.from, current.change.to].map((name) =>
    current.cause === "version" ? `version ${name}` : name,
  );
  return `It began with the change to ${to}. First try going back to ${from}, which ${record}.`;
}
