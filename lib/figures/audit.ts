import { groupBy, sumOf } from "@/lib/base/collections";
import { counted, pairName } from "@/lib/base/format";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import type { Check, Finding, Report } from "@/lib/model/report";

/** How many of a finding's events the report lists. */
export const LISTED_EVENTS = 100;

/** What a source of findings gives. Here `events` is whole; the report shortens it. */
export interface Audit {
  findings: Finding[];
  checks: Check[];
}

/** A check with its findings. Without any, it passes only if nothing is `missing`. */
export function checkResult({ missing, ...check }: Omit<Check, "result">, findings: Finding[] = []): Audit {
  if (findings.length > 0) return { findings, checks: [{ ...check, result: "failed" }] };
  return {
    findings,
    checks: [missing ? { ...check, result: "not_checkable", missing } : { ...check, result: "passed" }],
  };
}

type Found = Omit<Finding, "severity" | "next" | "pages"> & Partial<Pick<Finding, "severity" | "next">>;

/**
 * A finding, with the catalogue's severity and next step unless it has its own. `isDue` is false while it is too early,
 * or too late, to alert on it.
 */
export function newFinding({ isDue = true, ...found }: Found & { isDue?: boolean }): Finding {
  const { severity, next, alerts } = FINDINGS[found.kind];
  return { ...found, severity: found.severity ?? severity, next: found.next ?? next, pages: alerts && isDue };
}

export function together(audits: readonly Audit[]): Audit {
  return { findings: audits.flatMap((audit) => audit.findings), checks: audits.flatMap((audit) => audit.checks) };
}

const MOST_LISTED_PAIRS = 10;

/** Where many pairs pass a check, or lack the same thing for it, it is given once for all of them. A failure never is. */
export function foldedChecks({ checks, pairs }: Report): Check[] {
  const names = new Set(pairs.map(pairName));
  const alike = groupBy(checks, ({ kind, subject, result, missing }) =>
    JSON.stringify([kind, result, missing, names.has(subject) || subject]),
  );
  return [...alike.values()].flatMap((group) => {
    const [first] = group;
    if (!first || first.result === "failed" || group.length <= MOST_LISTED_PAIRS) return group;
    return { ...first, subject: counted(group.length, "pair"), checked: sumOf(group, ({ checked }) => checked) };
  });
}
