import type { Db } from "@/db/connection";
import { canaryEventSeqs } from "@/lib/canary/evidence";
import type { Config } from "@/lib/config/schema";
import { UserError } from "@/lib/errors";
import { panelEvents } from "@/lib/panels/events";
import { buildWholeReport } from "@/lib/report/report";
import { requestedWindow } from "@/lib/time/window";
import type { EvidenceFilter } from "./filter";

export interface NamedEvents {
  seqs: number[];
  /** The parts of the filter that `seqs` already answers, each set to undefined. */
  settles: EvidenceFilter;
}

const WINDOW = { week: undefined, from: undefined, to: undefined };

/** Events that no column can select, such as a finding's. They come from the code that counted them. */
export function namedEvents(db: Db, config: Config, filter: EvidenceFilter, now: number): NamedEvents | undefined {
  if (filter.subject && !filter.finding) throw new UserError("A subject needs its finding.");
  if (filter.finding) {
    const { findings } = buildWholeReport(db, config, requestedWindow(filter), now, { listInFull: filter.finding });
    const wanted = findings.filter(
      ({ kind, subject, group }) =>
        kind === filter.finding && (!filter.subject || (subject === filter.subject && group === filter.group)),
    );
    return { seqs: wanted.flatMap((finding) => finding.events), settles: WINDOW };
  }
  const { canary, category, maker, checker } = filter;
  if (category && !canary) throw new UserError("A category needs `canary`, such as canary=bad.");
  if (canary) {
    const seqs = canaryEventSeqs(db, config, { canary, category, maker, checker, ...requestedWindow(filter) });
    return { seqs, settles: { ...WINDOW, maker: undefined, checker: undefined } };
  }
  return panelEvents(db, config, filter, now);
}
