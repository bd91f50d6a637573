import type { Clock } from "@/lib/base/clock";
import { DAY_MS } from "@/lib/base/days";
import { newFinding } from "@/lib/figures/audit";
import type { Finding } from "@/lib/model/report";
import type { AuditContext } from "./gate-logs";

/** An approval or a refusal may arrive after the allow that it explains. */
export const GRACE_PERIOD_MS = 5 * 60_000;

export interface Stored {
  seq: number;
  recorded: number;
}

export type FindingText = Pick<Finding, "summary"> & Partial<Pick<Finding, "severity" | "next">> & { isDue?: boolean };

export function isPastGrace({ recorded }: Pick<Stored, "recorded">, clock: Clock): boolean {
  // An event that was stored while the clock was far ahead must not wait for that time to come.
  return clock.ask((now) => now - recorded >= GRACE_PERIOD_MS || recorded - now > DAY_MS);
}

/** A finding that lists its events. It alerts once any is past the grace period, so new ones cannot hold it off. */
export function findingOf(
  { window, clock }: AuditContext,
  about: Pick<Finding, "kind" | "subject" | "group"> & FindingText,
  faults: readonly Stored[],
): Finding {
  return newFinding({
    ...about,
    count: faults.length,
    events: faults.map(({ seq }) => seq),
    evidence: { finding: about.kind, subject: about.subject, ...(about.group && { group: about.group }), ...window },
    isDue: about.isDue ?? faults.some((fault) => isPastGrace(fault, clock)),
  });
}
