import { measuredCatch } from "@/lib/figures/canaries/claim";
import { isAboutJudging } from "@/lib/figures/report/go-back";
import { severityOf } from "@/lib/model/catalogue/states";
import { floorOf } from "@/lib/model/config/pairs";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { Measures, PairReport } from "@/lib/model/report";
import { type Estimate, rate } from "@/lib/stats/rate";
import { adviceFor } from "./advice";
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
    row("disagreement", readDisagreement, claims ? floorOf(claims) : undefined),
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

/** The next step of a pair that should undo its checker's last change. A state with another cure keeps that first. */
export function goBackSentence(pair: PairReport): string | undefined {
  return pair.go_back && (isAboutJudging(pair.state) ? pair.go_back : `${adviceFor(pair).next} ${pair.go_back}`);
}
