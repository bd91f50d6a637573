import { groupBy } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { daysBetween } from "@/lib/base/days";
import { counted, dayName, pairName } from "@/lib/base/format";
import { alertHref, href, pairHref } from "@/lib/base/links";
import type { Window } from "@/lib/base/window";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { explainsPooled, worstPairFirst } from "@/lib/figures/report/state";
import type { ActionLink } from "@/lib/figures/wording/advice";
import { actionFor, adviceFor } from "@/lib/figures/wording/advice";
import { goBackSentence } from "@/lib/figures/wording/before-and-now";
import { pairGist } from "@/lib/figures/wording/gist";
import type { Prose } from "@/lib/figures/wording/prose";
import { checkerProse, pairProse } from "@/lib/figures/wording/sentences";
import { CATALOGUE, pageOf } from "@/lib/model/catalogue/alerts";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { State } from "@/lib/model/catalogue/states";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { CheckerReport, Finding, PairReport, Report } from "@/lib/model/report";
import type { Alert } from "@/lib/store/queries/alerts";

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
  /** What is wrong, in a sentence. `summary` is the whole account. */
  gist: Prose;
  summary: Prose;
  cause?: string;
  next: string;
  action: ActionLink;
  /** The subject's own page. */
  href: string;
  /** Set where it is the state of a pair, or of a checker over all its makers. */
  state?: State;
  pair?: PairReport;
  checker?: string;
}

/** How urgent a pair in this state is. Undefined where it asks nothing of the owner. */
export function urgencyOf(state: State): Urgency | undefined {
  return state === "unclaimed" ? "setup" : severityOf(state);
}

/** Findings that only restate what a pair's own entry says, by the states that cover them. */
const RESTATED: Partial<Record<FindingKind, State[]>> = {
  disagreement_dropped: ["rubber_stamp", "breach", "dropped"],
  disagreement_surged: ["rejects_everything"],
  model_under_floor: ["rubber_stamp", "breach"],
  volume_dropped: ["silent", "undecided"],
};

export function isRestated(kind: FindingKind, state: State | undefined): boolean {
  return state !== undefined && (RESTATED[kind]?.includes(state) ?? false);
}

/** Everything in a report that needs the owner. */
export function entriesOf(report: Report): ReviewEntry[] {
  const pairs = new Map(report.pairs.map((pair) => [pairKey(pair), pair]));
  const isCovered = ({ kind, maker = "", checker = "" }: Finding) => {
    const pair = pairs.get(pairKey({ maker, checker }));
    return isRestated(kind, pair?.state) || (pair?.state === "not_independent" && pair.recent.caps.includes(kind));
  };
  const pairsOf = groupBy(report.pairs, ({ checker }) => checker);
  return [
    ...pairEntries(report.pairs, report),
    ...report.checkers.flatMap((row) => checkerEntry(row, pairsOf.get(row.checker) ?? [], report.window) ?? []),
    ...report.findings.flatMap((finding) => (isCovered(finding) ? [] : findingEntry(finding, report.window))),
  ];
}

export function mostUrgentFirst(a: ReviewEntry, b: ReviewEntry): number {
  return URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency);
}

/** The window for a link to a pair: all its history, up to the day on which it had the state that the review shows. */
export function asOf({ recent }: PairReport, { window: { to } }: Report): { to?: Day } {
  return recent.latest.days.to === to ? { to } : {};
}

/** Worst first. Where a catch rate is the trouble, the one that is most surely low leads. */
export function fixFirst(a: PairReport, b: PairReport): number {
  const byCatch = a.state === b.state && (a.state === "overclaimed" || a.state === "indiscriminate");
  const atBest = ({ recent }: PairReport) => measuredCatch(recent)?.estimate.high ?? 1;
  return (byCatch ? atBest(a) - atBest(b) : 0) || worstPairFirst(a, b);
}

/** An entry for each of these pairs that needs the owner. */
export function pairEntries(pairs: readonly PairReport[], report: Report): ReviewEntry[] {
  const findingsOf = groupBy(report.findings, ({ maker = "", checker = "" }) => pairKey({ maker, checker }));
  return pairs.toSorted(fixFirst).flatMap((pair) => pairEntry(pair, findingsOf.get(pairKey(pair)) ?? [], report) ?? []);
}

function pairEntry(pair: PairReport, findings: Finding[], report: Report): ReviewEntry | undefined {
  const { maker, checker, state } = pair;
  const urgency = urgencyOf(state);
  if (!urgency) return undefined;
  const { cause, next } = adviceFor(pair);
  const alarms = [pair.alarm.since ?? pair.drop_alarm.since, pair.catch_alarm.since];
  const caps = state === "not_independent" ? findings.filter(({ kind }) => pair.recent.caps.includes(kind)) : [];
  const [cap] = caps;
  return {
    key: JSON.stringify([state, maker, checker, ...alarms, ...(state === "not_independent" ? pair.recent.caps : [])]),
    kind: state,
    urgency,
    subject: pairName(pair),
    title: `${pairName(pair)} ${STATES[state].one}`,
    gist: cap ? [caps.map(({ summary }) => summary).join(" ")] : pairGist(pair, report.timezone),
    summary: pairProse(pair, report),
    cause,
    next: cap ? caps.map((each) => each.next).join(" ") : (goBackSentence(pair) ?? next),
    action: actionFor(pair, asOf(pair, report)),
    state,
    href: pairHref(pair, asOf(pair, report)),
    pair,
    checker,
  };
}

/** For what shows only in all of a checker's verdicts together. */
function checkerEntry(row: CheckerReport, pairs: PairReport[], window: Window): ReviewEntry | undefined {
  const { checker, pooled_state: state, makers, alarm, drop_alarm } = row;
  const urgency = state && urgencyOf(state);
  const since = alarm.since ?? drop_alarm.since;
  if (!urgency || pairs.some((pair) => explainsPooled(pair, row))) return undefined;
  const page = href("/pairs", { checker, ...window });
  return {
    key: JSON.stringify([`checker_${state}`, checker, since]),
    kind: `checker_${state}`,
    urgency,
    subject: checker,
    title: `${checker} ${STATES[state].one}, over its ${counted(makers.length, "maker")} together`,
    gist: checkerProse(row),
    summary: checkerProse(row),
    state,
    cause: STATES[state].cause,
    next: STATES[state].next,
    action: { label: "See its pairs", href: page },
    href: page,
    checker,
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
  const prose = [summary, " ", { text: label, href: evidence }];
  return {
    key: JSON.stringify([kind, subject, finding.group, ...incidents]),
    kind,
    urgency: finding.severity,
    subject,
    title: `${title}: ${subject}`,
    gist: page ? prose : [summary],
    summary: prose,
    next,
    action: page ?? { label, href: evidence },
    href: maker && checker ? pairHref({ maker, checker }, { ...window }) : evidence,
    checker,
  };
}

/** An entry for each open alert, unless one of these says the same. */
export function alertEntries(alerts: Alert[], entries: readonly ReviewEntry[]): ReviewEntry[] {
  const byChecker = groupBy(entries, ({ checker, state }) => state && checker);
  const bySubject = groupBy(entries, ({ subject }) => subject);
  return alerts.flatMap((alert) => {
    const { subject, about } = alert.facts;
    const alike = about.checker === undefined ? bySubject.get(subject) : byChecker.get(about.checker);
    return alertEntry(alert, alike ?? []) ?? [];
  });
}

function alertEntry({ id, facts, described }: Alert, entries: readonly ReviewEntry[]): ReviewEntry | undefined {
  const { kind, subject, severity, title, about, state = "silent" } = facts;
  const saysTheSame = (entry: ReviewEntry) =>
    about.checker === undefined
      ? entry.kind === kind && entry.subject === subject
      : entry.checker === about.checker &&
        URGENCIES.indexOf(entry.urgency) <= URGENCIES.indexOf(severity) &&
        (entry.pair?.maker ?? about.maker) === (about.maker ?? entry.pair?.maker) &&
        entry.kind.endsWith(state);
  if (entries.some(saysTheSame)) return undefined;
  const summary = [described.text?.summary ?? ""];
  return {
    key: JSON.stringify(["alert", id]),
    kind,
    urgency: severity,
    subject,
    title,
    gist: summary,
    summary,
    next: described.text?.next ?? CATALOGUE[kind].next,
    action: { label: "See the alert", href: alertHref(id) },
    href: facts.page,
  };
}

export function staleEntry(lastData: Day, today: Day): ReviewEntry {
  const summary = [`The latest is from ${dayName(lastData)}, so nothing here says how your checkers are doing now.`];
  return {
    key: JSON.stringify(["stale", lastData]),
    kind: "stale",
    urgency: "warning",
    subject: "sources",
    title: `No data has arrived for ${counted(daysBetween(lastData, today), "day")}`,
    gist: summary,
    summary,
    next: "Check that the logs are still written, and still reach Dissent.",
    action: { label: "Check sources", href: "/sources" },
    href: "/sources",
  };
}
