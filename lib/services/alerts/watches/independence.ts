import { CAP_DAYS } from "@/lib/figures/report/state";
import type { PairReport } from "@/lib/model/report";
import { isIn, watchFamily } from "./family";
import type { Watch } from "./watch";
import { NOT_IN_REPORT } from "./watch";

export const watchIndependence: Watch = (context) =>
  watchFamily(context, {
    kind: "not_independent",
    state: "not_independent",
    holds: ({ report }) => report.recent.caps.length > 0,
    opens: (pair) => isIn(context, pair, "not_independent"),
    evidenceOf(subject) {
      const { maker, checker, recent } = subject as PairReport;
      const finding = context.report.findings.find(
        (other) => other.maker === maker && other.checker === checker && other.kind === recent.caps[0],
      );
      return { maker: undefined, checker: undefined, ...finding?.evidence };
    },
    ending(_, { report }) {
      if (!report.last_active) return NOT_IN_REPORT;
      if (report.recent.latest.verdicts === 0) return null;
      return { resolution: "lapsed", summary: `The logs of the last ${CAP_DAYS} days hold no axis at 0.` };
    },
  });
