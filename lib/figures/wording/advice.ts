import { href, pairHref } from "@/lib/base/links";
import type { WindowQuery } from "@/lib/base/window";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import type { Advice, Step } from "@/lib/model/catalogue/states";
import { compareStates, STATES, severityOf } from "@/lib/model/catalogue/states";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";

const BETTER_MAKER: Advice = {
  cause:
    "The checker still catches known faults. Either the maker errs less than you claim, or those faults are too easy.",
  next: "Spot-check its latest approvals to see whether real faults get through.",
  step: "spot_check",
};

const APPROVES_ALL: Advice = {
  ...STATES.rubber_stamp,
  cause: "The checker approves nearly everything, known faults included.",
};

const MISSING_ROWS: Advice = {
  cause: "Some of its verdicts are in no figure, and they may be the ones that matter.",
  next: "Mend or accept its missing rows on the Sources page.",
  step: "sources",
};

const BLIND_TELEMETRY: Advice = {
  cause: "A hook that blocks when it fails is reported as rejecting, so an outage would clear the floor.",
  next: "Have the hook log its own verdicts and errors, by running it through dissent hook.",
  step: "sources",
};

const FAILING_MODEL: Advice = {
  cause: "Its other models clear the floor for one that does not.",
  next: FINDINGS.model_under_floor.next,
  step: "inspect",
};

const FAILING_MEMBER: Advice = {
  cause: "A panel is no better than its worst member.",
  next: "Mend its failing members first, which the Panels page lists.",
  step: "seats",
};

/** The state's own advice, unless the pair's figures say more. */
export function adviceFor({ state, diagnosis, recent }: PairReport): Advice {
  if (
    recent.seats.some(
      (seat) => compareStates(seat.state, state) <= 0 || (state === "undecided" && seat.state === "silent"),
    ) &&
    severityOf(state)
  ) {
    return FAILING_MEMBER;
  }
  if (state === "below" && recent.failing_models.length > 0) return FAILING_MODEL;
  if ((state === "breach" || state === "below") && diagnosis === "maker_better_or_canaries_easy") return BETTER_MAKER;
  const { estimate, falseRejection } = measuredCatch(recent) ?? {};
  const approvesAll = (estimate?.high ?? 1) < 0.2 && (falseRejection ?? 0) < 0.1;
  // A fall may mean better work, but not where known faults get through too.
  if (approvesAll && (state === "indiscriminate" || state === "dropped")) return APPROVES_ALL;
  if (state === "insufficient" && diagnosis === "corroborated" && (recent.gaps.length > 0 || recent.repeats))
    return MISSING_ROWS;
  if (state === "insufficient" && diagnosis === "corroborated" && recent.may_be_failures) return BLIND_TELEMETRY;
  return STATES[state];
}

export interface ActionLink {
  label: string;
  href: string;
}

/** The button for a pair's next step. */
export function actionFor(pair: PairReport, window: WindowQuery): ActionLink {
  const { maker, checker } = pair;
  const page = pairHref({ maker, checker }, window);
  const actions: Record<Step, ActionLink> = {
    inspect: { label: "See why", href: page },
    independence: { label: "See the axes", href: `${page}#independence` },
    claim: { label: "Set a floor", href: href("/pair/setup", { maker, checker }) },
    canaries: { label: "Run canaries", href: `${page}#canaries` },
    spot_check: { label: "Spot-check approvals", href: href("/spot-checks", { maker, checker }) },
    sources: { label: "Check sources", href: "/sources" },
    seats: { label: "See the members", href: href("/panels", window) },
    undecided: {
      label: "See the unanswered",
      href: evidenceHref({ maker, checker, counted: "undecided", ...pair.recent.latest.days }),
    },
  };
  return actions[adviceFor(pair).step];
}
