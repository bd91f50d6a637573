import { partyOf } from "@/lib/config/pairs";
import type { Audit, ReportContext } from "@/lib/report/context";
import type { PairHistory } from "@/lib/report/history";
import { assessIndependence, type Independence } from "./axes";

export interface Observed extends Audit {
  independenceOf(pair: PairHistory): Independence;
}

export function observeIndependence({ config }: ReportContext): Observed {
  return {
    findings: [],
    checks: [],
    independenceOf: ({ maker, checker, settings }) =>
      assessIndependence({
        maker: { name: maker, ...partyOf(config, maker) },
        checker: { name: checker, ...partyOf(config, checker) },
        declared: settings,
        families: config.families,
      }),
  };
}
