import type { Db } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { counted, pairName } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { newFinding } from "@/lib/figures/audit";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { pairKey, partyNamer } from "@/lib/model/config/pairs";
import { type CanaryData, canaryEvent, droppedEvent } from "@/lib/model/events/canaries";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { readEvents } from "@/lib/store/queries/events";

const KIND = "canary_overruled";

/** A pipeline drops a canary at the step that would send it. One that got there unapproved shows a way round the checker. */
export function auditOverruled({ db, config, window }: ReportContext): Audit {
  const partyFor = partyNamer(config);
  const drops = readEvents(db, droppedEvent, instantsOf(window, config.timezone)).flatMap(({ seq, data }) => {
    const canary = pulledReveal(db, data.proposal);
    if (!canary) return [];
    const pair = { maker: partyFor(canary.maker), checker: partyFor(canary.checker) };
    // A rejection that the same checker takes back, after a revision, is no overruling.
    const isApproved =
      canary.outcome === "approve" ||
      readEvents(db, verdictEvent, { proposal: canary.proposal }).some(
        ({ data }) => data.verdict === "approve" && partyFor(data.checker) === pair.checker,
      );
    return { seq, pair, isApproved };
  });

  const audit: Audit = { findings: [], checks: [] };
  for (const own of groupBy(drops, ({ pair }) => pairKey(pair)).values()) {
    const pair = own[0]?.pair;
    if (!pair) continue;
    const subject = pairName(pair);
    const events = own.filter(({ isApproved }) => !isApproved).map(({ seq }) => seq);
    audit.checks.push({ kind: KIND, subject, result: events.length > 0 ? "failed" : "passed", checked: own.length });
    if (events.length === 0) continue;
    audit.findings.push(
      newFinding({
        kind: KIND,
        subject,
        ...pair,
        count: events.length,
        events,
        evidence: { finding: KIND, subject, ...window },
        summary: `${counted(events.length, "pulled canary", "pulled canaries")} reached the step that sends without ${pair.checker}'s approval. Real work would have gone out.`,
      }),
    );
  }
  return audit;
}

/** The reveal for the pair's own checker, which follows those of a panel's seats. */
export function pulledReveal(db: Db, proposal: string): CanaryData | undefined {
  const own = readEvents(db, canaryEvent, { proposal }).at(-1)?.data;
  return own?.via === "pull" && own.sent !== undefined ? own : undefined;
}
