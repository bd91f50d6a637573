import { groupBy } from "@/lib/base/collections";
import { type Audit, checkResult, newFinding, together } from "@/lib/figures/audit";
import { loggedGates } from "@/lib/figures/gate/gate-logs";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { unlistedGuards } from "@/lib/model/config/guards";
import { configVersions } from "@/lib/store/queries/config";

const kind = "unknown_gate";

/** A checker that guards no known gate guards nothing. It never pages, since the gate's log may be yet to come. */
export function auditGuards({ db, config, window }: Pick<ReportContext, "db" | "config" | "window">): Audit {
  const logged = new Set(loggedGates(db));
  const unknown = unlistedGuards(config).filter(({ gate }) => !logged.has(gate));
  return together(
    [...groupBy(unknown, ({ gate }) => gate)].map(([subject, guards]) => {
      const checkers = [...new Set(guards.map(({ checker }) => checker))].join(" and ");
      const events = configVersions(db)
        .slice(-1)
        .map(({ seq }) => seq);
      return checkResult({ kind, subject, checked: guards.length }, [
        newFinding({
          kind,
          subject,
          count: events.length,
          events,
          evidence: { finding: kind, subject, ...window },
          summary: `The config has ${checkers} guard "${subject}", but lists no such gate, and none of that name has logged anything. Nothing is held to that guard.`,
        }),
      ]);
    }),
  );
}
