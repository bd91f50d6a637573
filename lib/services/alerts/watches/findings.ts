import { Clock } from "@/lib/base/clock";
import { counted, spanName } from "@/lib/base/format";
import { isPastGrace } from "@/lib/figures/gate/finding";
import type { AlertFacts } from "@/lib/model/alerts";
import { CATALOGUE, pageOf } from "@/lib/model/catalogue/alerts";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import { holdEndedEvent, holdEvent } from "@/lib/model/events/holds";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Finding } from "@/lib/model/report";
import { isRetracted, readEvents, recordedAt } from "@/lib/store/queries/events";
import { type Condition, conditionKey, type Ending, newCondition } from "./condition";
import { type Watch, type WatchContext, withdrawn } from "./watch";

/** The report's findings that alert. */
export const watchFindings: Watch = (context) => ({
  conditions: context.report.findings
    .filter((finding) => finding.pages || context.open.has(keyOf(finding)))
    .map((finding) => condition(context, finding)),
  endingOf: (facts) => ending(context, facts),
});

function condition(context: WatchContext, finding: Finding): Condition {
  const { kind, subject, severity, summary, next } = finding;
  const { title, nature } = FINDINGS[kind];
  return newCondition(kind, [], {
    key: keyOf(finding),
    subject,
    severity,
    title: `${title}: ${subject}`,
    about: {},
    page: pageOf(kind, finding),
    evidence: evidenceHref(finding.evidence),
    incident: nature === "incident" ? latestPastGrace(context, finding.events) : undefined,
    summary,
    next,
    held: !finding.pages,
  });
}

export function keyOf({ kind, subject, group }: Finding): string {
  return group ? conditionKey(kind, subject, group) : conditionKey(kind, subject);
}

function latestPastGrace({ db, now }: WatchContext, events: number[]): number | undefined {
  const newestFirst = events.toSorted((a, b) => b - a);
  return newestFirst.find((seq) => isPastGrace({ recorded: recordedAt(db, seq) }, new Clock(now))) ?? newestFirst[0];
}

function ending({ db, report }: WatchContext, { kind, subject, incident }: AlertFacts): Ending | null {
  if (incident !== undefined && isRetracted(db, incident)) return withdrawn("The import that showed it was retracted.");

  if (kind === "new_writer") return holdEnding(db, subject);
  const check = report.checks.find((other) => other.kind === kind && other.subject === subject);
  if (!check || check.result === "not_checkable") return null;
  const events = counted(check.checked, "event");
  if (CATALOGUE[kind].nature === "state") {
    return check.result === "passed"
      ? { resolution: "recovered", summary: `The log test now passes, on ${events}.` }
      : null;
  }
  return {
    resolution: "lapsed",
    summary: `The ${events} checked from ${spanName(report.window)} show no such case. That does not undo an earlier one, or show that its cause was mended.`,
  };
}

function holdEnding(db: WatchContext["db"], key: string): Ending {
  const decisions = readEvents(db, holdEndedEvent).filter(({ data }) => data.key === key);
  const lastHold = readEvents(db, holdEvent).findLast(({ data }) => data.key === key)?.seq ?? 0;
  return decisions.find(({ seq }) => seq > lastHold)?.data.outcome === "accepted"
    ? { resolution: "accepted", summary: "The owner accepted this key, and its rows now count." }
    : { resolution: "withdrawn", summary: "Its held rows were retracted." };
}
