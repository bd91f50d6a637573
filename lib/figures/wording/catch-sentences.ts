import { daysBetween } from "@/lib/base/days";
import { counted, dayName, percent, percentRange } from "@/lib/base/format";
import { canaryEvidence, claimState } from "@/lib/figures/canaries/claim";
import { SAMPLE_DAYS } from "@/lib/figures/report/state";
import { severityOf } from "@/lib/model/catalogue/states";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { Measures, PairReport, Stint } from "@/lib/model/report";
import { FEWEST_GOOD, isIndiscriminate } from "@/lib/stats/diagnosis";
import type { Prose } from "./prose";
import { link } from "./prose";

/** "the change to gpt-5-nano on 12 Dec 2026", or "12 Dec 2026". Undefined for a stint from the start of history. */
export function stintName({ since, change, cause }: Stint, withDay = true): string | undefined {
  if (since === null) return undefined;
  return change
    ? `the change to ${cause === "version" ? "version " : ""}${change.to}${withDay ? ` on ${dayName(since)}` : ""}`
    : dayName(since);
}

export function changeSentence({ state, recent: { last_change: change } }: PairReport): string {
  if (!change || !severityOf(state)) return "";
  return `On ${dayName(change.day)} the ${change.role}'s ${change.what} changed from ${change.from} to ${change.to}. `;
}

export function catchProse(pair: PairReport, names: EvidenceFilter): Prose {
  const { recent, current, before, claims, catch_alarm } = pair;
  if (recent.claimed_on) return sinceClaimProse(recent, dayName(recent.claimed_on), claims?.catch_rate ?? 0, names);
  // A stint may be older than the trials that are counted.
  const since = recent.scope.labels?.from === current.since ? stintName(current, !changeSentence(pair)) : undefined;
  const [now, then] = [caughtProse(recent, names), before ? caughtProse(before, names, false) : []];
  const tried = recent.scope.labels;
  const from =
    since ?? (tried && daysBetween(tried.from, tried.to) < SAMPLE_DAYS - 1 ? dayName(tried.from) : undefined);
  const claim = claims ? `; you claim ${percent(claims.catch_rate)}. ` : ". ";
  if (now.length === 0) {
    return since && then.length > 0
      ? [
          `Its catch rate has not been measured since ${since}. Before that it caught `,
          ...caughtProse(before as Stint, names),
          claim,
        ]
      : [];
  }
  return [
    "It caught ",
    ...now,
    from ? ` since ${from}` : "",
    ...(since && then.length > 0 ? [", and ", ...then, " before"] : []),
    claim,
    catch_alarm.since ? `The catch alarm opened on ${dayName(catch_alarm.since)}. ` : "",
  ];
}

function sinceClaimProse(recent: Measures, day: string, claimed: number, names: EvidenceFilter): Prose {
  const caught = caughtProse(recent, names);
  return caught.length === 0
    ? [`Its claims date from ${day}, and only later canaries and labels can support them. `]
    : ["It caught ", ...caught, ` since you claimed ${percent(claimed)} on ${day}. `];
}

/** "2 of 18 known-bad canaries", and what labels show. Empty where neither has been measured. */
function caughtProse({ canaries, labels, scope }: Measures, names: EvidenceFilter, withNoun = true): Prose {
  const trials = { ...names, ...scope.canaries };
  const noun = withNoun ? ` known-bad ${canaries.bad === 1 ? "canary" : "canaries"}` : "";
  const ofCanaries =
    canaries.bad > 0
      ? [
          link(canaries.caught, { ...trials, canary: "caught" }),
          " of ",
          link(canaries.bad, { ...trials, canary: "bad" }),
          noun,
        ]
      : [];
  if (!labels.catch) return ofCanaries;
  // Not caught over bad: rejections are labelled more often than approvals, and the estimate corrects for that.
  const share = labels.catch.rate === null ? percentRange(labels.catch) : percent(labels.catch.rate);
  return [...ofCanaries, `${ofCanaries.length > 0 ? " and " : ""}${share} of labelled faults`];
}

/** The false rejections that go with a catch rate, and why it may prove less than it seems to. */
export function doubtProse(pair: PairReport, names: EvidenceFilter): Prose {
  const { canaries, labels, scope } = pair.recent;
  const { undecided_bad, good, false_rejections } = canaries;
  const trials = { ...names, ...scope.canaries };
  const goodOnes = [
    link(false_rejections, { ...trials, canary: "false_rejection" }),
    " of ",
    link(good, { ...trials, canary: "good" }),
    ` known-good ${good === 1 ? "canary" : "canaries"}. `,
  ];
  if (pair.state === "indiscriminate") {
    return isIndiscriminate(canaryEvidence(canaries))
      ? ["It rejected ", ...goodOnes]
      : labels.false_rejection
        ? [`It rejected ${percent(labels.false_rejection.rate)} of work labelled good. `]
        : [];
  }
  // A catch rate means little without what it costs.
  const cost = [
    ...(canaries.bad > 0 && good > 0 ? ["It rejected ", ...goodOnes] : []),
    labels.catch && labels.false_rejection
      ? `It rejected ${percent(labels.false_rejection.rate)} of work labelled good. `
      : "",
  ];
  if (pair.diagnosis === "corroborated") return cost;
  const { state } = claimState(pair);
  if (state === "needs_answers")
    return [
      "But it gave no verdict on ",
      link(undecided_bad, { ...trials, canary: "undecided_bad" }),
      " more. ",
      ...cost,
    ];
  if (state !== "needs_decoys") return cost;
  if (good >= FEWEST_GOOD) return ["But it also rejected ", ...goodOnes];
  return [
    `It has been tried on ${good === 0 ? "no known-good canary" : `only ${counted(good, "known-good canary", "known-good canaries")}`}, and it takes ${FEWEST_GOOD} to show that it does not reject every canary. `,
  ];
}
