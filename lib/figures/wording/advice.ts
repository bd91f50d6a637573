import { href, pairHref } from "@/lib/base/links";
import type { WindowQuery } from "@/lib/base/window";
import type { State } from "@/lib/model/catalogue/states";
import type { PairName } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Diagnosis } from "@/lib/stats/diagnosis";
import type { Status } from "@/lib/stats/status";

/** What the owner can do next, each of which has a page. */
export type Step = "inspect" | "claim" | "canaries" | "spot_check" | "sources" | "undecided";

export interface Advice {
  /** What it means, or what probably lies behind it. */
  cause: string;
  next: string;
  step: Step;
}

export const ADVICE: Record<Diagnosis, Advice & { label: string }> = {
  rubber_stamp: {
    label: "Rubber stamp",
    cause: "The checker approves too much and misses known faults.",
    next: "Treat its approvals as unchecked until its model or prompt is fixed.",
    step: "inspect",
  },
  indiscriminate: {
    label: "Indiscriminate",
    cause: "The checker rejects good work about as often as bad, so its rejections say nothing about quality.",
    next: "Read its reasons, then change its prompt or model.",
    step: "inspect",
  },
  overclaimed: {
    label: "Overclaimed",
    cause: "The checker catches less than you claim, whatever its rate of disagreement suggests.",
    next: "See what it misses, then improve it or lower the claimed catch rate.",
    step: "inspect",
  },
  maker_better_or_canaries_easy: {
    label: "Better maker, or easy canaries",
    cause:
      "On average the checker has caught known faults. The maker may err less than you claim, those faults may be too easy, or the checker may have changed since.",
    next: "Spot-check its latest approvals to tell which.",
    step: "spot_check",
  },
  unexplained: {
    label: "Unexplained",
    cause: "Either the checker has stopped looking, or the maker errs less than you claim.",
    next: "Run canaries to tell which.",
    step: "canaries",
  },
  unclaimed: {
    label: "No claims",
    cause: "Without a claimed error rate and catch rate there is no floor, so no alarm can open.",
    next: "State what you believe, to get a floor.",
    step: "claim",
  },
  unsettled: {
    label: "Catch rate unsettled",
    cause: "Nothing yet shows whether the checker catches what you claim. A noisy checker can clear a floor too.",
    next: "Run canaries to settle it.",
    step: "canaries",
  },
  corroborated: {
    label: "Corroborated",
    cause: "The evidence supports the claimed catch rate, to within 15 points.",
    next: "Keep canaries running, so that a change shows.",
    step: "canaries",
  },
};

const SILENCE: Advice = {
  cause: "Either the checker has stopped running, or its log has stopped arriving.",
  next: "Check the source of its log. Until then, nothing is known about it.",
  step: "sources",
};

const OWN_ADVICE: Partial<Record<State, Advice>> = {
  silent: SILENCE,
  dormant: SILENCE,
  undecided: {
    cause: "The checker is crashing, timing out or abstaining. If it is a panel, a seat may not be voting: see Panels.",
    next: "Read its errors, and check what happens to a proposal that gets no answer.",
    step: "undecided",
  },
};

const CHANCE: Advice = {
  cause: "This may be chance. A healthy pair near its floor is under it in about half of all weeks.",
  next: "If it lasts, the alarm will open. Canaries would tell sooner.",
  step: "canaries",
};

export function adviceFor(concern: State, diagnosis: Diagnosis, status: Status = "below"): Advice {
  if (concern === "below" && (diagnosis === "unsettled" || diagnosis === "corroborated")) {
    if (status === "below") return CHANCE;
    // Too few verdicts in the window, but its last 90 days refute the floor.
    return diagnosis === "unsettled" ? ADVICE.unexplained : ADVICE.maker_better_or_canaries_easy;
  }
  return OWN_ADVICE[concern] ?? ADVICE[diagnosis];
}

export interface ActionLink {
  label: string;
  href: string;
}

/** The button for a step. */
export function actionFor(step: Step, { maker, checker }: PairName, window: WindowQuery): ActionLink {
  const page = pairHref({ maker, checker }, window);
  const actions: Record<Step, ActionLink> = {
    inspect: { label: "See why", href: page },
    claim: { label: "State claims", href: href("/pair/setup", { maker, checker }) },
    canaries: { label: "Run canaries", href: `${page}#canaries` },
    spot_check: { label: "Spot-check approvals", href: href("/spot-checks", { maker, checker }) },
    sources: { label: "Check sources", href: "/sources" },
    undecided: { label: "See the undecided", href: evidenceHref({ maker, checker, counted: "undecided", ...window }) },
  };
  return actions[step];
}
