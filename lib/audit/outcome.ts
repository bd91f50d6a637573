import type { Audit } from "@/lib/report/context";
import type { Check, Finding } from "@/lib/report/types";
import type { AuditContext } from "./gate-logs";

/** An approval or a refusal may arrive after the allow that it explains. */
export const GRACE_PERIOD_MS = 5 * 60_000;

export interface Stored {
  seq: number;
  recorded: number;
}

export type FindingText = Pick<Finding, "severity" | "summary" | "next">;

export function isPastGrace({ recorded }: Pick<Stored, "recorded">, now: number): boolean {
  return now - recorded >= GRACE_PERIOD_MS;
}

/** A finding that lists its events. Unless told, it pages once any has settled, so new ones cannot hold it off. */
export function findingOf(
  { window, now }: AuditContext,
  about: Pick<Finding, "kind" | "subject" | "group"> & FindingText & { pages?: boolean },
  faults: readonly Stored[],
): Finding {
  return {
    ...about,
    count: faults.length,
    events: faults.map(({ seq }) => seq),
    evidence: { finding: about.kind, subject: about.subject, ...(about.group && { group: about.group }), ...window },
    pages: about.pages ?? faults.some((fault) => isPastGrace(fault, now)),
  };
}

/** A check with its findings. Without any, it passes only if nothing is `missing`. */
export function checkResult({ missing, ...check }: Omit<Check, "result">, findings: Finding[] = []): Audit {
  if (findings.length > 0) return { findings, checks: [{ ...check, result: "failed" }] };
  return {
    findings,
    checks: [missing ? { ...check, result: "not_checkable", missing } : { ...check, result: "passed" }],
  };
}

export function together(audits: readonly Audit[]): Audit {
  return { findings: audits.flatMap((audit) => audit.findings), checks: audits.flatMap((audit) => audit.checks) };
}
