import type { Severity } from "./problem";
import { SEVERITIES } from "./problem";

/** What the owner can do next, each of which has a page. */
export type Step = "inspect" | "claim" | "canaries" | "spot_check" | "sources" | "undecided" | "independence" | "seats";

export interface Advice {
  /** What it means, or what probably lies behind it. */
  cause: string;
  next: string;
  step: Step;
}

/** What the catalogue says of one state of a pair. */
export interface StateKind extends Advice {
  title: string;
  /** `unknown`: too little is known to judge it. Only `good` is green. */
  severity: Severity | "unknown" | "neutral" | "good";
  /** When a pair is in it. */
  means: string;
  /** What follows the name of one pair, and a count of many. */
  one: string;
  many: string;
}

const SILENCE = {
  cause: "Either the checker has stopped running, or its log has stopped arriving.",
  next: "Check that the checker still runs, and that its log still arrives.",
  step: "sources",
} as const;

/** Worst first. A pair is in the first that fits. */
const ROWS = {
  rubber_stamp: {
    title: "Rubber stamp",
    severity: "critical",
    one: "is a rubber stamp",
    many: "are rubber stamps",
    means: "It rejects less than its floor or far less than it used to, and it catches less than claimed",
    cause: "The checker approves too much and misses known faults.",
    next: "Fix or replace the checker, and treat what it approves as unchecked until then.",
    step: "inspect",
  },
  breach: {
    title: "Floor breached",
    severity: "critical",
    one: "has breached its floor",
    many: "have breached their floor",
    means: "The floor alarm is open: it has rejected less than its floor, by far more than chance",
    cause: "Either the checker has stopped looking, or the maker errs less than you claim.",
    next: "Run canaries to see whether it still catches known faults.",
    step: "canaries",
  },
  dropped: {
    title: "Rejections fell",
    severity: "serious",
    one: "rejects far less than it used to",
    many: "reject far less than they used to",
    means: "The drop alarm is open: disagreement has fallen under half its usual rate",
    cause: "Either the checker has stopped looking, or the work has become much better.",
    next: "Spot-check its latest approvals, and accept the new rate on its page if they are good.",
    step: "spot_check",
  },
  undecided: {
    title: "Not answering",
    severity: "serious",
    one: "often fails to answer",
    many: "often fail to answer",
    means: "Over half of its latest verdicts are errors or abstentions, or plainly over 10% are errors",
    cause: "The checker is crashing, timing out or abstaining.",
    next: "Read its errors, and check what happens to a proposal that gets no answer.",
    step: "undecided",
  },
  rejects_everything: {
    title: "Rejects everything",
    severity: "serious",
    one: "rejects everything",
    many: "reject everything",
    means: "Its latest 50 verdicts, errors and abstentions aside, are all rejections",
    cause:
      "A broken checker often rejects by default. Or the log holds only rejections, or its words are mapped the wrong way round.",
    next: "Read its latest reasons, and check how its log is mapped.",
    step: "inspect",
  },
  indiscriminate: {
    title: "No better than chance",
    severity: "serious",
    one: "is no better than chance",
    many: "are no better than chance",
    means: "On 20 bad and 20 good items or more, its catch rate exceeds its false rejections by under 10 points",
    cause: "The checker rejects good work about as often as bad, so its rejections say nothing about quality.",
    next: "Read its reasons, then change its prompt or model.",
    step: "inspect",
  },
  overclaimed: {
    title: "Catches too little",
    severity: "serious",
    one: "catches less than claimed",
    many: "catch less than claimed",
    means: "The catch alarm is open, or the whole interval of a measured catch rate is under the claim",
    cause: "The checker catches fewer faults than you claim, however often it rejects.",
    next: "See what it misses, then improve it, replace it or lower the claimed catch rate.",
    step: "inspect",
  },
  not_independent: {
    title: "Not independent",
    severity: "serious",
    one: "is not independent",
    many: "are not independent",
    means: "The logs of the last 14 days show that one of the six axes is shared with the maker",
    cause:
      "A checker that shares its maker's blind spots, or that can be skipped, proves little however often it rejects.",
    next: "See which of the six axes it shares with its maker, and separate that one.",
    step: "independence",
  },
  silent: {
    ...SILENCE,
    title: "Silent",
    severity: "warning",
    one: "is silent",
    many: "are silent",
    means:
      "No decided verdict for `silent_after`. By default that is three times its longest gap in 8 weeks, held between 2 and 7 days.",
  },
  below: {
    title: "Under floor",
    severity: "warning",
    one: "is under its floor",
    many: "are under their floor",
    means:
      "Its recent disagreement is under the floor, with a chance of 5% or less. Or one of its models has breached the floor on its own.",
    cause: "This may be a quiet spell, or the start of a fall.",
    next: "Run canaries to find out now, or wait for the alarm, which opens if this lasts.",
    step: "canaries",
  },
  dormant: {
    ...SILENCE,
    title: "Inactive",
    severity: "unknown",
    one: "is inactive",
    many: "are inactive",
    means: "The config does not list it, and it has given no verdict in 8 weeks",
  },
  unclaimed: {
    title: "No floor set",
    severity: "unknown",
    one: "has no floor set",
    many: "have no floor set",
    means: "It has no claims, and so no floor",
    cause:
      "Without a claimed error rate and catch rate there is no floor, so only a fall from its own usual rate can raise an alarm.",
    next: "Set a floor by saying how often the maker errs and how much of that the checker catches.",
    step: "claim",
  },
  insufficient: {
    title: "Too few verdicts",
    severity: "unknown",
    one: "has too few verdicts",
    many: "have too few verdicts",
    means:
      "It has too few verdicts to hold against its floor. Or it would be sound, but some of its verdicts are missing.",
    cause: "Too little is known to hold it against its floor.",
    next: "Run canaries, which tell sooner than waiting for more verdicts.",
    step: "canaries",
  },
  untested: {
    title: "Untested",
    severity: "neutral",
    one: "is untested",
    many: "are untested",
    means:
      "It clears its floor, but there is too little evidence of its catch rate, or its disagreement has surged since",
    cause:
      "Nothing yet shows whether the checker catches what you claim. One that rejects at random clears a floor too.",
    next: "Run canaries to measure its catch rate.",
    step: "canaries",
  },
  sound: {
    title: "Sound",
    severity: "good",
    one: "is sound",
    many: "are sound",
    means: "It catches as much as claimed, and has been tried on at least 10 known-good items",
    cause: "The evidence supports the claimed catch rate, to within 15 points.",
    next: "Keep canaries running, so that a change shows.",
    step: "canaries",
  },
} as const satisfies Record<string, StateKind>;

export type State = keyof typeof ROWS;
export const STATES: Record<State, StateKind> = ROWS;
export const STATE_NAMES = Object.keys(ROWS) as State[];

/** The states that come of low disagreement, and those that come of telling good from bad poorly. */
export const REJECTS_TOO_LITTLE: readonly State[] = ["rubber_stamp", "breach", "dropped", "below"];
export const JUDGES_BADLY: readonly State[] = ["rubber_stamp", "rejects_everything", "indiscriminate", "overclaimed"];

/** Negative where `a` is worse. */
export function compareStates(a: State, b: State): number {
  return STATE_NAMES.indexOf(a) - STATE_NAMES.indexOf(b);
}

export function worstState(states: readonly State[]): State | undefined {
  return STATE_NAMES.find((state) => states.includes(state));
}

/** Undefined for a state that is no problem. */
export function severityOf(state: State): Severity | undefined {
  return SEVERITIES.find((severity) => severity === STATES[state].severity);
}
