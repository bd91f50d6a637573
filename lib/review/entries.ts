import { pairKey } from "@/lib/config/pairs";
import { evidenceHref } from "@/lib/evidence/filter";
import { counted, pairName, words } from "@/lib/format";
import { href, pairHref } from "@/lib/links";
import { type Concern, worstPairsFirst } from "@/lib/pairs/concern";
import { type ChangesOf, suspectedChangeSentence } from "@/lib/pairs/model-changes";
import { floorProse, type Prose, pairProse } from "@/lib/pairs/sentences";
import { type ActionLink, actionFor } from "@/lib/pairs/steps";
import { ADVICE, adviceFor } from "@/lib/pairs/wording";
import { type CheckerReport, type Finding, type PairReport, type Report, SEVERITIES } from "@/lib/report/types";
import type { Window } from "@/lib/time/window";

export const URGENCIES = [...SEVERITIES, "setup"] as const;
export type Urgency = (typeof URGENCIES)[number];

/** One problem, with one pair, checker, gate or source. */
export interface ReviewEntry {
  /** What an acknowledgement or a snooze holds on to. It changes when the problem does, which brings it back. */
  key: string;
  /** Entries of one kind are grouped when there are many. */
  kind: string;
  urgency: Urgency;
  subject: string;
  title: string;
  summary: Prose;
  cause?: string;
  next: string;
  action: ActionLink;
  /** The subject's own page. */
  href: string;
}

/** The concerns that ask something of the owner, with what to say of one pair and of many. */
export const RAISED: Partial<Record<Concern, { urgency: Urgency; one: string; many: string }>> = {
  rubber_stamp: { urgency: "critical", one: "is a rubber stamp", many: "are rubber stamps" },
  breach: { urgency: "critical", one: "is in breach of its floor", many: "are in breach of their floor" },
  indiscriminate: { urgency: "serious", one: "cannot tell good from bad", many: "cannot tell good from bad" },
  overclaimed: { urgency: "serious", one: "catches less than claimed", many: "catch less than claimed" },
  undecided: { urgency: "serious", one: "mostly fails to answer", many: "mostly fail to answer" },
  below: { urgency: "warning", one: "is under its floor", many: "are under their floor" },
  silent: { urgency: "warning", one: "is silent", many: "are silent" },
  unclaimed: { urgency: "setup", one: "has no claims", many: "have no claims" },
};

/** Findings that only restate what a pair's own entry says, by the concerns that cover them. */
const RESTATED: Record<string, Concern[]> = {
  disagreement_dropped: ["rubber_stamp", "breach"],
  volume_dropped: ["silent"],
};

/** Findings whose next step is on a page of its own. For the rest, it starts with their events. */
const FINDING_PAGES: Record<string, ActionLink> = {
  floor_lowered: { label: "See the change", href: "/config" },
  bypass: { label: "Open the Gate page", href: "/gate" },
};

/** Findings whose whole run is one incident, however many events it gains. */
const RUNS = ["blind_gate", "canary_undecided", "verdicts_repeated"];

/** Everything in a report that needs the owner, worst first. */
export function entriesOf(report: Report, changesOf: ChangesOf): ReviewEntry[] {
  const { window } = report;
  const pairs = worstPairsFirst(report.pairs, window.to);
  const concerns = new Map(pairs.map(({ pair, concern }) => [pairKey(pair), concern]));
  const isRestated = ({ kind, maker = "", checker = "" }: Finding) =>
    RESTATED[kind]?.some((concern) => concern === concerns.get(pairKey({ maker, checker })));
  const showsInAPair = ({ checker, status }: CheckerReport) =>
    report.pairs.some((pair) => pair.checker === checker && (pair.status === "breach" || pair.status === status));

  return [
    ...pairs.flatMap(({ pair, concern }) => pairEntry(pair, concern, report, changesOf) ?? []),
    ...report.checkers.flatMap((row) => (showsInAPair(row) ? [] : (checkerEntry(row, window) ?? []))),
    ...report.findings.flatMap((finding) => (isRestated(finding) ? [] : findingEntry(finding, window))),
  ].sort((a, b) => URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency));
}

/** "token_replayed" as "Token replayed". */
export function kindName(kind: string): string {
  return words(kind).replace(/^./, (first) => first.toUpperCase());
}

function pairEntry(pair: PairReport, concern: Concern, report: Report, changesOf: ChangesOf): ReviewEntry | undefined {
  const { window } = report;
  const raised = RAISED[concern];
  if (!raised) return undefined;
  const { maker, checker } = pair;
  const { cause, next, step } = adviceFor(concern, pair.diagnosis, pair.status);
  const alarms = [pair.alarm, pair.catch_alarm].map(({ open, since }) => (open ? since : null));
  return {
    key: JSON.stringify([concern, maker, checker, ...alarms]),
    kind: concern,
    urgency: raised.urgency,
    subject: pairName(pair),
    title: `${pairName(pair)} ${raised.one}`,
    summary: pairProse(pair, report),
    cause: raised.urgency === "setup" ? cause : [suspectedChange(pair, window, changesOf), cause].join(" ").trim(),
    next,
    action: actionFor(step, pair, window),
    href: pairHref(pair, { ...window }),
  };
}

function suspectedChange(pair: PairReport, window: Window, changesOf: ChangesOf): string {
  const began = (pair.alarm.open && pair.alarm.since) || (pair.catch_alarm.open && pair.catch_alarm.since) || window.to;
  return suspectedChangeSentence(changesOf(pair), began);
}

function checkerEntry(row: CheckerReport, window: Window): ReviewEntry | undefined {
  const { checker, status, makers, alarm } = row;
  const raised = status === "breach" || status === "below" ? RAISED[status] : undefined;
  if (!raised) return undefined;
  const page = href("/pairs", { checker, ...window });
  return {
    key: JSON.stringify([`checker_${status}`, checker, alarm.since]),
    kind: `checker_${status}`,
    urgency: raised.urgency,
    subject: checker,
    title: `${checker} ${raised.one}, over its ${counted(makers.length, "maker")} together`,
    summary: floorProse(row, { checker, ...window }),
    cause: ADVICE.unexplained.cause,
    next: ADVICE.unexplained.next,
    action: { label: "See its pairs", href: page },
    href: page,
  };
}

function findingEntry(finding: Finding, window: Window): ReviewEntry {
  const { kind, subject, maker, checker, summary, next } = finding;
  const evidence = evidenceHref(finding.evidence);
  const label = finding.count > 0 ? `See ${counted(finding.count, "event")}` : "See the evidence";
  const page = FINDING_PAGES[kind];
  // What pages is an incident, and an answer to one must not cover the next.
  const incidents = finding.pages && !RUNS.includes(kind) ? [finding.events[0], finding.count] : [];
  return {
    key: JSON.stringify([kind, subject, finding.group, ...incidents]),
    kind,
    urgency: finding.severity,
    subject,
    title: `${kindName(kind)}: ${subject}`,
    summary: page ? [summary, " ", { text: label, href: evidence }] : [summary],
    next,
    action: page ?? { label, href: evidence },
    href: maker && checker ? pairHref({ maker, checker }, { ...window }) : evidence,
  };
}
