import { prepared } from "@/db/connection";
import { sumOf } from "@/lib/collections";
import { counted } from "@/lib/format";
import type { Audit, ReportContext } from "@/lib/report/context";
import type { Check, Finding } from "@/lib/report/types";
import { instantsOf } from "@/lib/time/window";
import { checkCommitments } from "./check-commitments";
import { standingReleases } from "./releases";

const SUBJECT = "canaries";

/** Whether a known-bad canary got out, and whether every commitment was honoured. A store with no canaries has no checks. */
export function auditCanaries(context: ReportContext): Audit {
  const { db, config, window, now } = context;
  const commitments = checkCommitments(db, Math.min(now, instantsOf(window, config.timezone).end));
  const { revealed, pending, overdue, unmatched } = commitments;
  if (revealed + pending + overdue.length === 0) return { findings: [], checks: [] };

  const audit: Audit = { findings: [], checks: [] };
  const add = (check: Pick<Check, "kind" | "checked" | "missing">, events: number[], told: Told) => {
    const { kind } = check;
    const result = events.length > 0 ? "failed" : check.missing ? "not_checkable" : "passed";
    audit.checks.push({ ...check, subject: SUBJECT, result });
    if (events.length === 0) return;
    const evidence = { finding: kind, subject: SUBJECT, ...window };
    audit.findings.push({ kind, subject: SUBJECT, count: events.length, events, evidence, pages: true, ...told });
  };

  const { released, checked } = releasesIn(context);
  add({ kind: "canary_released", checked, missing: checked > 0 ? undefined : "gate or send events" }, released, {
    severity: "critical",
    summary: `A known-bad canary got out: ${counted(released.length, "event")} allowed or sent one. That pauses all canaries.`,
    next: "Find where it went and why it was not dropped. Then resume canaries on the Canaries page.",
  });
  const missing = sumOf(overdue, (batch) => batch.missing);
  add(
    { kind: "canary_unrevealed", checked: revealed + missing },
    overdue.map(({ seq }) => seq),
    {
      severity: "serious",
      summary: `The ledger lacks the result of ${counted(missing, "canary", "canaries")} that it was promised, so misses may be missing from the catch rates.`,
      next: "Run `dissent check`, which reveals expired canaries. If this stays, their sealed records were deleted.",
    },
  );
  add({ kind: "canary_uncommitted", checked: revealed }, unmatched, {
    severity: "serious",
    summary: `The ledger has ${counted(unmatched.length, "canary result")} that it cannot match to what was committed beforehand.`,
    next: "Do not rely on the catch rates until you know what wrote these events.",
  });
  return audit;
}

type Told = Pick<Finding, "severity" | "summary" | "next">;

function releasesIn({ db, config, window }: ReportContext): { released: number[]; checked: number } {
  const { start, end } = instantsOf(window, config.timezone);
  const inWindow = standingReleases(db).filter(({ truth, at }) => truth === "bad" && at >= start && at < end);
  const checked = prepared<number>(
    db,
    "SELECT count(*) FROM events WHERE type IN ('gate', 'send') AND at >= ? AND at < ? AND NOT retracted",
  );
  return { released: [...new Set(inWindow.map(({ event }) => event))], checked: checked.pluck().get(start, end) ?? 0 };
}
