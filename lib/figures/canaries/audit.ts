import { query } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { counted } from "@/lib/base/format";
import { contains, instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { newFinding } from "@/lib/figures/audit";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { Check } from "@/lib/model/report";
import { standingReleases } from "@/lib/store/queries/canary-releases";
import { checkCommitments } from "./check-commitments";

const SUBJECT = "canaries";

/** Whether a known-bad canary got out, and whether every commitment was honoured. A store with no canaries has no checks. */
export function auditCanaries(context: ReportContext): Audit {
  const { db, config, window, sampleWindow, clock } = context;
  const commitments = checkCommitments(db, clock, instantsOf(window, config.timezone).end);
  const { revealed, pending, overdue } = commitments;
  if (revealed + pending + overdue.length === 0) return { findings: [], checks: [] };

  const audit: Audit = { findings: [], checks: [] };
  const add = (check: Pick<Check, "kind" | "checked" | "missing">, events: number[], summary: string) => {
    const { kind } = check;
    const result = events.length > 0 ? "failed" : check.missing ? "not_checkable" : "passed";
    audit.checks.push({ ...check, subject: SUBJECT, result });
    if (events.length === 0) return;
    const evidence = { finding: kind, subject: SUBJECT, ...window };
    audit.findings.push(newFinding({ kind, subject: SUBJECT, count: events.length, events, evidence, summary }));
  };

  const { released, checked } = releasesIn(context);
  add(
    { kind: "canary_released", checked, missing: checked > 0 ? undefined : "gate or send events" },
    released,
    `A known-bad canary got out: ${counted(released.length, "event")} allowed or sent one. That pauses all canaries.`,
  );
  const missing = sumOf(overdue, (batch) => batch.missing);
  add(
    { kind: "canary_unrevealed", checked: revealed + missing },
    overdue.map(({ seq }) => seq),
    `The ledger lacks the result of ${counted(missing, "canary", "canaries")} that it was promised, so misses may be missing from the catch rates.`,
  );
  // It casts doubt on the catch rates for as long as it counts in them.
  const dayOfReveal = query<Day>(db, "SELECT day FROM canaries WHERE seq = ?").pluck();
  const unmatched = commitments.unmatched.filter((seq) => contains(sampleWindow, dayOfReveal.get(seq) ?? ""));
  add(
    { kind: "canary_uncommitted", checked: revealed },
    unmatched,
    `The ledger has ${counted(unmatched.length, "canary result")} that it cannot match to what was committed beforehand.`,
  );
  return audit;
}

function releasesIn({ db, config, window }: ReportContext): { released: number[]; checked: number } {
  const { start, end } = instantsOf(window, config.timezone);
  const inWindow = standingReleases(db).filter(({ truth, at }) => truth === "bad" && at >= start && at < end);
  const checked = query<number>(
    db,
    "SELECT count(*) FROM events WHERE type IN ('gate', 'send') AND at >= ? AND at < ? AND NOT retracted",
  );
  return { released: [...new Set(inWindow.map(({ event }) => event))], checked: checked.pluck().get(start, end) ?? 0 };
}
