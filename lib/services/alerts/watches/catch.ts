import type { Day } from "@/lib/base/days";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { fitsState } from "@/lib/figures/report/state";
import { claimOn } from "@/lib/model/config/pairs";
import type { PairReport } from "@/lib/model/report";
import { CATCH_MARGIN } from "@/lib/stats/diagnosis";
import { isUnder } from "@/lib/stats/is-under";
import { figuresOf, isIn, watchFamily } from "./family";
import type { Watch, WatchedPair } from "./watch";
import { withdrawn } from "./watch";

/** The catch alarm, and a measured catch rate that is too low or no better than chance. They share a cause. */
export const watchCatch: Watch = (context) => {
  const claimedOn = (pairs: WatchedPair[]) => (day: Day) =>
    claimOn(pairs[0]?.history.settings.claims, day)?.catch_rate ?? null;
  const fails = ({ diagnosis }: PairReport) => diagnosis === "rubber_stamp" || diagnosis === "overclaimed";
  return watchFamily(context, {
    kind: "catch_alarm",
    kindOf: ([worst]) =>
      worst?.catch_alarm.open ? "catch_alarm" : worst && !fails(worst) ? "indiscriminate" : "overclaimed",
    state: "overclaimed",
    holds: ({ report }) => fails(report) || fitsState("indiscriminate", report, context.today),
    opens: (pair) =>
      !pair.report.alarm.open &&
      !pair.report.drop_alarm.open &&
      isIn(context, pair, "rubber_stamp", "indiscriminate", "overclaimed"),
    factsOf: (pairs) => ({
      since: pairs[0]?.report.catch_alarm.since ?? undefined,
      claimed: claimedOn(pairs)(context.today) ?? undefined,
    }),
    evidenceOf(subject) {
      const { canaries, scope } = (subject as PairReport).recent;
      return canaries.bad > 0 ? { canary: "bad", ...scope.canaries } : { counted: "missed", ...scope.labels };
    },
    ending(facts, { report, pairs }) {
      const pair = report as PairReport;
      const figures = figuresOf(context, pair);
      if (pair.diagnosis === "corroborated" && !isUnder(pair.claims?.catch_rate ?? 0, facts.claimed ?? 0))
        return { resolution: "recovered", summary: figures };
      if (facts.claimed !== undefined && isUnder(claimedOn(pairs)(context.today) ?? 0, facts.claimed))
        return withdrawn("The claimed catch rate was lowered or removed.");
      const measured = measuredCatch(pair.recent)?.estimate;
      if (pair.current.change && (pair.current.since ?? "") >= (context.openedOn(facts) ?? "")) {
        return {
          ...withdrawn(`The checker has a new ${pair.current.cause}, and its trials start afresh.`),
          isFinal: true,
        };
      }
      // An interval that merely touches the claim again would close and open it with every canary.
      if (measured && isUnder(measured.rate ?? measured.high, (pair.claims?.catch_rate ?? 0) - CATCH_MARGIN))
        return null;
      return {
        resolution: "lapsed",
        summary: `Its canaries and labels no longer show it, though they do not yet prove the opposite. ${figures}`,
      };
    },
  });
};
