import { dayOf } from "@/lib/base/days";
import { href } from "@/lib/base/links";
import { instantsOf } from "@/lib/base/window";
import { describeCap } from "@/lib/figures/independence/caps";
import { probeGates } from "@/lib/figures/independence/probe-gates";
import { markCounter } from "@/lib/figures/pairs/mark-counts";
import { titleOf } from "@/lib/model/catalogue/alerts";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import type { Finding } from "@/lib/model/report";
import type { Conclusion } from "@/lib/model/story";
import type { EventView } from "./event-view";
import type { GateReview } from "./gate-review";
import { gateName, isAllow, type StoryMessage } from "./story-messages";

/** A finding counts many messages. This is what it says of one. */
const OF_ONE: Partial<Record<FindingKind, (subject: string) => string>> = {
  bypass: (gate) => `went around the gate: it left, and ${gateName(gate)} never allowed it`,
  allowed_without_approval: (gate) => `was allowed by ${gateName(gate)} with no approval`,
  content_mismatch_allowed: (gate) =>
    `was allowed by ${gateName(gate)} with other content, or in another class, than was approved`,
  token_replayed: (gate) => `was allowed by ${gateName(gate)} on an approval that was used more than once`,
  expired_token_allowed: (gate) => `was allowed by ${gateName(gate)} after its approval had expired`,
  allowed_while_frozen: (gate) => `was allowed by ${gateName(gate)} during a freeze`,
  approval_not_content_bound: () => "has an approval that names no content, so other content could leave in its place",
  delivery_unknown: () => "was allowed, and may or may not have left",
  partly_sent: () => "reached only some of its recipients",
  blind_gate: (gate) => `was allowed by ${gateName(gate)}, which has long refused nothing`,
  canary_released: () => "is a known-bad canary, and got out",
  checker_skipped: (checker) => `was let through with no verdict from ${checker}`,
  failed_open: (checker) => `was let through although ${checker} had not decided`,
  rejection_overridden: (checker) => `was let through because someone overrode ${checker}`,
  rejection_ignored: (checker) => `was let through although ${checker} had rejected it`,
};

type Found = Pick<Finding, "kind" | "subject" | "severity" | "next" | "events"> & { href: string };

/** Every finding on a story's events, as a sentence about the message that it is on. */
export function findingsOn(events: EventView[], messages: StoryMessage[], reviews: GateReview[]): Conclusion[] {
  const seqs = new Set(events.map(({ seq }) => seq));
  const found = reviews.flatMap((review) => [...onGatePage(review, events), ...againstGuards(review, events)]);
  return found.flatMap(({ kind, subject, events: all, ...rest }) => {
    const what = OF_ONE[kind]?.(subject) ?? `has a finding: ${titleOf(kind)}`;
    return all.flatMap((seq): Conclusion[] => {
      if (!seqs.has(seq)) return [];
      const name = messages.find((message) => message.events.includes(seq))?.name ?? "It";
      return [{ kind: "finding", sentence: `${name} ${what}.`, events: [seq], finding: kind, ...rest }];
    });
  });
}

function onGatePage({ findings, context }: GateReview, story: EventView[]): Found[] {
  return findings.map(({ kind, subject, severity, next, events, evidence: { after = "" } }) => {
    // This finding lists only the start of its run of allows, and covers the rest too.
    const inRun = (event: EventView) =>
      isAllow(event) &&
      event.data.external &&
      event.data.gate === subject &&
      event.at > after &&
      dayOf(Date.parse(event.at), context.config.timezone) <= context.window.to;
    const covered = kind === "blind_gate" ? story.filter(inRun).map(({ seq }) => seq) : events;
    return { kind, subject, severity, next, events: covered, href: href("/gate", { ...context.window }) };
  });
}

/** A gate can honour an approval and still go against a checker that guards it. A pair's page reports that. */
function againstGuards({ context }: GateReview, story: EventView[]): Found[] {
  const { db, config, window, histories } = context;
  if (!story.some(isAllow)) return [];
  const probesOf = probeGates(
    { db, config, ...instantsOf(window, config.timezone), marks: markCounter(db, window) },
    histories,
  );
  return histories.flatMap((pair) =>
    probesOf(pair).map(({ kind, count, events }) => ({
      kind,
      subject: pair.checker,
      severity: FINDINGS[kind].severity,
      next: describeCap(kind, pair, count).next,
      events: events(-1),
      href: href("/pair", { maker: pair.maker, checker: pair.checker, ...window }),
    })),
  );
}
