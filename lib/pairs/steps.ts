import type { PairName } from "@/lib/config/pairs";
import { evidenceHref } from "@/lib/evidence/filter";
import { href, pairHref } from "@/lib/links";
import type { WindowQuery } from "@/lib/time/window";
import type { Step } from "./wording";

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
