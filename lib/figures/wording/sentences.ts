import { dayOf } from "@/lib/base/days";
import { count, counted, dayName, percent, percentRange, spanName } from "@/lib/base/format";
import { canaryEvidence, claimState } from "@/lib/figures/canaries/claim";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type {
  CheckerReport,
  FloorReport,
  Measures,
  PairReport,
  Recent,
  RecentRates,
  Report,
  SourceGap,
  Stint,
} from "@/lib/model/report";
import { FEWEST_GOOD, isIndiscriminate } from "@/lib/stats/diagnosis";
import { verdictsNeeded } from "@/lib/stats/status";
import { lookalikeSentence } from "./lookalike";

/** Text in which each count carries the address of its events. */
export type Prose = (string | { text: string; href: string })[];

export function textOf(prose: Prose): string {
  return prose
    .map((part) => (typeof part === "string" ? part : part.text))
    .join("")
    .trim();
}

/** Why a pair is in its state, in plain sentences. "It" is the checker. */
export function pairProse(pair: PairReport, { pairs, timezone }: Pick<Report, "pairs" | "timezone">): Prose {
  const names = { maker: pair.maker, checker: pair.checker };
  const { recent } = pair;
  const lookalike = lookalikeSentence(pair, pairs);
  return [
    ...seatSentences(recent),
    ...undecidedProse(recent, names),
    recent.rejects_everything ? "Its latest 50 verdicts are all rejections. " : "",
    recent.caps.length > 0
      ? `The logs show a lack of independence: ${recent.caps.map((kind) => titleOf(kind).toLowerCase()).join(", ")}. `
      : "",
    silenceSentence(pair, timezone),
    ...rateProse(pair, names),
    changeSentence(pair),
    ...catchProse(pair, names),
    ...doubtProse(pair, names),
    ...recent.gaps.map(gapSentence),
    recent.repeats ? "Most of its latest verdicts reuse a proposal id, and count in no figure. " : "",
    lookalike ?? "",
  ];
}

/** The same for all of a checker's verdicts together. */
export function checkerProse(row: CheckerReport): Prose {
  return [...undecidedProse(row.recent, { checker: row.checker }), ...rateProse(row, { checker: row.checker })];
}

/** "the change to gpt-5-nano on 12 Dec 2026", or "12 Dec 2026". Undefined for a stint from the start of history. */
export function stintName({ since, change, cause }: Stint, withDay = true): string | undefined {
  if (since === null) return undefined;
  return change
    ? `the change to ${cause === "version" ? "version " : ""}${change.to}${withDay ? ` on ${dayName(since)}` : ""}`
    : dayName(since);
}

/** A p-value, which is never quite 0 even where it underflows. */
function chance(pValue: number): string {
  return percent(Math.max(pValue, Number.EPSILON));
}

function seatSentences({ seats }: Recent): string[] {
  return seats.flatMap(({ checker, state }) => (severityOf(state) ? `Its seat ${checker} ${STATES[state].one}. ` : []));
}

function undecidedProse({ latest }: RecentRates, names: EvidenceFilter): Prose {
  if (!latest.failing) return [];
  const undecided = link(latest.undecided, { ...names, ...latest.days, counted: "undecided" });
  return [
    `Since ${dayName(latest.days.from)} it gave no decision in `,
    undecided,
    ` of ${counted(latest.verdicts, "case")}. `,
  ];
}

function silenceSentence({ recent: { silence, latest } }: PairReport, zone: string): string {
  if (!silence || (latest.failing && !silence.since)) return "";
  return silence.since
    ? `It has decided nothing since ${dayName(dayOf(Date.parse(silence.since), zone))}. `
    : `It had given no verdict by ${dayName(latest.days.to)}. `;
}

function rateProse(held: FloorReport & { recent: RecentRates; current?: Stint }, names: EvidenceFilter): Prose {
  const { days, verdicts, disagreement, floor, status, p_value } = held.recent;
  const since = held.current && stintName(held.current);
  if (!days || !disagreement)
    return [
      since && held.last_active && held.last_active < (held.current?.since ?? "")
        ? `It has decided nothing since ${since}. `
        : "",
      alarmSentence(held),
    ];
  const scope = { ...names, ...days };
  const needed = status === "insufficient" && floor !== null ? verdictsNeeded(floor, verdicts.decided) : 0;
  return [
    `${days.from === days.to ? "On" : "From"} ${spanName(days)} it disagreed on `,
    link(verdicts.disagreed, { ...scope, counted: "disagreed" }),
    " of ",
    link(verdicts.decided, { ...scope, counted: "decided" }),
    ` ${verdicts.decided === 1 ? "proposal" : "proposals"} (${percent(disagreement.rate)})`,
    floor === null ? ". " : `, against a floor of ${percent(floor)}. `,
    alarmSentence(held),
    status === "below" && p_value !== null && p_value <= 0.05
      ? `At the floor, the chance of so few is ${chance(p_value)}. `
      : "",
    needed > 0 ? `It takes ${counted(needed, "more verdict")} to tell. ` : "",
  ];
}

function alarmSentence({ alarm, drop_alarm: drop, recent }: FloorReport & { recent: RecentRates }): string {
  if (alarm.since && alarm.began) {
    const isRecovering = recent.disagreement !== null && recent.p_value === null;
    return isRecovering
      ? `But it fell under the floor, which opened the alarm on ${dayName(alarm.since)}, and has not made that up since. `
      : `The fall began about ${dayName(alarm.began)}, and the alarm opened on ${dayName(alarm.since)}. `;
  }
  if (!drop.since || !drop.began) return "";
  return `It used to disagree on ${percent(drop.usual_rate ?? 0)}. The fall began about ${dayName(drop.began)}, and the drop alarm opened on ${dayName(drop.since)}. `;
}

function changeSentence({ state, recent: { last_change: change } }: PairReport): string {
  if (!change || !severityOf(state)) return "";
  return `On ${dayName(change.day)} the ${change.role}'s ${change.what} changed from ${change.from} to ${change.to}. `;
}

function catchProse(pair: PairReport, names: EvidenceFilter): Prose {
  const { recent, current, before, claims, catch_alarm } = pair;
  // A stint may be older than the trials that are counted.
  const since = recent.scope.labels?.from === current.since ? stintName(current, !changeSentence(pair)) : undefined;
  const [now, then] = [caughtProse(recent, names), before ? caughtProse(before, names, false) : []];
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
    since ? ` since ${since}` : "",
    ...(since && then.length > 0 ? [", and ", ...then, " before"] : []),
    claim,
    catch_alarm.since ? `The catch alarm opened on ${dayName(catch_alarm.since)}. ` : "",
  ];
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

/** Why a catch rate proves less than it seems to. */
function doubtProse(pair: PairReport, names: EvidenceFilter): Prose {
  const { canaries, labels, scope } = pair.recent;
  const { undecided_bad, good, false_rejections } = canaries;
  const trials = { ...names, ...scope.canaries };
  const decoys = [
    link(false_rejections, { ...trials, canary: "false_rejection" }),
    " of ",
    link(good, { ...trials, canary: "good" }),
    " known-good decoys. ",
  ];
  if (pair.state === "indiscriminate") {
    return isIndiscriminate(canaryEvidence(canaries))
      ? ["It rejected ", ...decoys]
      : labels.false_rejection
        ? [`It rejected ${percent(labels.false_rejection.rate)} of work labelled good. `]
        : [];
  }
  if (pair.diagnosis === "corroborated") return [];
  const { state } = claimState(pair);
  if (state === "needs_answers")
    return ["But it gave no verdict on ", link(undecided_bad, { ...trials, canary: "undecided_bad" }), " more. "];
  if (state !== "needs_decoys") return [];
  if (good >= FEWEST_GOOD) return ["But it also rejected ", ...decoys];
  return [
    `It has been tried on ${good === 0 ? "no decoy" : `only ${counted(good, "decoy")}`}, and it takes ${FEWEST_GOOD} to show that it does not reject every canary. `,
  ];
}

export function gapSentence({ source, cause }: SourceGap): string {
  return cause === "refused_rows"
    ? `Some rows of ${source} were refused, and are in no figure. `
    : `An import of ${source} has not finished. `;
}

function link(total: number, filter: EvidenceFilter): Prose[number] {
  return total === 0 ? "0" : { text: count(total), href: evidenceHref(filter) };
}
