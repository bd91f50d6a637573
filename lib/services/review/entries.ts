import { counted, pairName } from "@/lib/base/format";
import { href, pairHref } from "@/lib/base/links";
import type { Window } from "@/lib/base/window";
import { type ChangesOf, suspectedChangeSentence } from "@/lib/figures/pairs/model-changes";
import { worstPairsFirst } from "@/lib/figures/report/concern";
import { type ActionLink, ADVICE, actionFor, adviceFor } from "@/lib/figures/wording/advice";
import { floorProse, type Prose, pairProse } from "@/lib/figures/wording/sentences";
import { pageOf } from "@/lib/model/catalogue/alerts";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { State } from "@/lib/model/catalogue/states";
import { STATES } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { CheckerReport, Finding, PairReport, Report } from "@/lib/model/report";

const URGENCIES = [...SEVERITIES, "setup"] as const;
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

/** How urgent a pair in this state is. Undefined where it asks nothing of the owner. */
export function urgencyOf(state: State): Urgency | undefined {
  return state === "unclaimed" ? "setup" : SEVERITIES.find((severity) => severity === STATES[state].severity);
}

/** Findings that only restate what a pair's own entry says, by the concerns that cover them. */
const RESTATED: Partial<Record<FindingKind, State[]>> = {
  disagreement_dropped: ["rubber_stamp", "breach"],
  volume_dropped: ["silent"],
};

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

function pairEntry(pair: PairReport, concern: State, report: Report, changesOf: ChangesOf): ReviewEntry | undefined {
  const { window } = report;
  const urgency = urgencyOf(concern);
  if (!urgency) return undefined;
  const { maker, checker } = pair;
  const { cause, next, step } = adviceFor(concern, pair.diagnosis, pair.status);
  const alarms = [pair.alarm, pair.catch_alarm].map(({ open, since }) => (open ? since : null));
  return {
    key: JSON.stringify([concern, maker, checker, ...alarms]),
    kind: concern,
    urgency,
    subject: pairName(pair),
    title: `${pairName(pair)} ${STATES[concern].one}`,
    summary: pairProse(pair, report),
    cause: urgency === "setup" ? cause : [suspectedChange(pair, window, changesOf), cause].join(" ").trim(),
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
  const urgency = status === "breach" || status === "below" ? urgencyOf(status) : undefined;
  if (!urgency) return undefined;
  const page = href("/pairs", { checker, ...window });
  return {
    key: JSON.stringify([`checker_${status}`, checker, alarm.since]),
    kind: `checker_${status}`,
    urgency,
    subject: checker,
    title: `${checker} ${STATES[status].one}, over its ${counted(makers.length, "maker")} together`,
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
  const { title, nature, button } = FINDINGS[kind];
  const page = button === undefined ? undefined : { label: button, href: pageOf(kind, finding) };
  // An answer to one incident must not cover the next, so a new event changes the key.
  const incidents = finding.pages && nature === "incident" ? [finding.events[0], finding.count] : [];
  return {
    key: JSON.stringify([kind, subject, finding.group, ...incidents]),
    kind,
    urgency: finding.severity,
    subject,
    title: `${title}: ${subject}`,
    summary: page ? [summary, " ", { text: label, href: evidence }] : [summary],
    next,
    action: page ?? { label, href: evidence },
    href: maker && checker ? pairHref({ maker, checker }, { ...window }) : evidence,
  };
}
