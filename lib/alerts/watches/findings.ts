import { prepared } from "@/db/connection";
import { type AlertFacts, type Condition, conditionKey, type Ending } from "@/lib/alerts/condition";
import { GRACE_PERIOD_MS } from "@/lib/audit/outcome";
import { evidenceHref } from "@/lib/evidence/filter";
import { counted, spanName } from "@/lib/format";
import type { Finding } from "@/lib/report/types";
import { kindName } from "@/lib/review/entries";
import { type Watch, type WatchContext, withdrawn } from "./watch";

/** These describe how things stand, and can recover. Any other finding is something that happened, and can recur. */
export const STATES = new Set([
  "scan_failed",
  "scan_stale",
  "blind_gate",
  "canary_unrevealed",
  "canary_undecided",
  "verdicts_repeated",
]);

/** The report's findings that page. */
export const watchFindings: Watch = (context) => ({
  conditions: context.report.findings
    .filter((finding) => finding.pages || context.open.has(keyOf(finding)))
    .map((finding) => condition(context, finding)),
  endingOf: (facts) => ending(context, facts),
});

function condition(context: WatchContext, finding: Finding): Condition {
  const { kind, subject, severity, summary, next } = finding;
  return {
    watch: "findings",
    kind,
    key: keyOf(finding),
    subject,
    severity,
    title: `${kindName(kind)}: ${subject}`,
    about: {},
    page: pageOf(kind),
    evidence: evidenceHref(finding.evidence),
    incident: STATES.has(kind) ? undefined : latestPastGrace(context, finding.events),
    summary,
    next,
    held: !finding.pages,
  };
}

function pageOf(kind: string): string {
  if (kind === "verdicts_repeated") return "/sources";
  return kind.startsWith("canary_") ? "/canaries" : "/gate";
}

export function keyOf({ kind, subject, group }: Finding): string {
  return group ? conditionKey(kind, subject, group) : conditionKey(kind, subject);
}

function latestPastGrace({ db, now }: WatchContext, events: number[]): number | undefined {
  const recorded = prepared<number>(db, "SELECT leaf ->> 'recorded' FROM ledger WHERE seq = ?").pluck();
  const newestFirst = events.toSorted((a, b) => b - a);
  return newestFirst.find((seq) => now - (recorded.get(seq) ?? 0) >= GRACE_PERIOD_MS) ?? newestFirst[0];
}

function ending({ db, report }: WatchContext, { kind, subject, incident }: AlertFacts): Ending | null {
  const isRetracted = prepared<number>(db, "SELECT retracted FROM events WHERE seq = ?").pluck();
  if (isRetracted.get(incident ?? 0)) return withdrawn("The import that showed it was retracted.");

  const check = report.checks.find((other) => other.kind === kind && other.subject === subject);
  if (!check || check.result === "not_checkable") return null;
  const events = counted(check.checked, "event");
  if (STATES.has(kind)) {
    return check.result === "passed"
      ? { resolution: "recovered", summary: `The check now passes, on ${events}.` }
      : null;
  }
  return {
    resolution: "lapsed",
    summary: `The ${events} checked from ${spanName(report.window)} show no such case. That does not undo an earlier one, or show that its cause was mended.`,
  };
}
