import { groupBy } from "@/lib/base/collections";
import { count, counted, someOf, words } from "@/lib/base/format";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import { INBOX_CHECKER } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { isDecided, isDisagreement } from "@/lib/model/events/verdicts";
import { CONCLUSIONS, type Conclusion, type ConclusionKind } from "@/lib/model/story";
import type { EventView } from "./event-view";
import type { GateReview } from "./gate-review";
import { findingsOn } from "./story-findings";
import { gateName, isAllow, messagesOf, otherRecipients, outcomeOf } from "./story-messages";

/** The types of event that the Gate page judges. */
export function isAudited({ type }: EventView): boolean {
  return ["gate", "approval", "send", "delivery"].includes(type);
}

/** What a story's events come to, the worst first. Where several come to the same, the first stands for them all. */
export function conclusionsOf(
  events: EventView[],
  reviewOf: (event: EventView) => GateReview,
  { isCutShort, logsSends }: { isCutShort: boolean; logsSends: boolean },
): Conclusion[] {
  const standing = events.filter(({ retracted, held }) => !retracted && !held);
  const messages = messagesOf(standing, reviewOf);
  const found = findingsOn(events, messages, [...new Set(events.filter(isAudited).map(reviewOf))]);
  const faultless = messages.filter((message) => !found.some(({ events: [seq = 0] }) => message.events.includes(seq)));
  const waiting = stillWaiting(standing);
  const all = [
    ...found,
    ...doubts(events, messages.length > 0, isCutShort),
    ...waiting,
    ...messages.flatMap(otherRecipients),
    ...faultless.flatMap((message) => (otherRecipients(message).length > 0 ? [] : outcomeOf(message, standing))),
    ...faultless.flatMap(({ name, allow }) => (allow ? despiteRejection(name, allow, standing) : [])),
    ...(messages.length + waiting.length === 0 && standing.length > 0 ? [whereItStopped(standing, logsSends)] : []),
  ];
  const rank = ({ kind, severity }: Conclusion) =>
    severity ? SEVERITIES.indexOf(severity) : SEVERITIES.length + CONCLUSIONS.indexOf(kind);
  // Doubts have different causes, and each is worth its sentence.
  const alike = groupBy(
    all.toSorted((a, b) => rank(a) - rank(b)),
    ({ kind, finding, sentence }) =>
      finding ?? (kind === "unknown" ? sentence.replace(/^The message (of event )?\S+/, "") : kind),
  );
  return [...alike.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const more = new Set(others.map(({ sentence }) => sentence).filter((sentence) => sentence !== first.sentence)).size;
    return {
      ...first,
      sentence:
        more > 0 ? `${first.sentence} The same goes for ${counted(more, "other message")} here.` : first.sentence,
      events: [...new Set([first, ...others].flatMap((each) => each.events))],
    };
  });
}

function said(kind: ConclusionKind, sentence: string, events: EventView[]): Conclusion {
  return { kind, sentence, events: events.map(({ seq }) => seq) };
}

/** No audit has seen a held or retracted event, so a story that turns on one cannot be called clean. */
function doubts(events: EventView[], hasLeft: boolean, isCutShort: boolean): Conclusion[] {
  const unknown = (why: string, about: EventView[]) => [
    said("unknown", `What became of it is not known: ${why}.`, about),
  ];
  const held = events.filter((event) => event.held);
  const retracted = events.filter((event) => event.retracted);
  const departures = retracted.filter((event) => event.type === "send" || isAllow(event));
  if (isCutShort) return unknown(`so many events share its ids that only ${count(events.length)} were read`, []);
  if (held.length > 0)
    return unknown("some of its events are held until the owner accepts the key that wrote them", held);
  if (retracted.length === events.length) return unknown("all its events were retracted", retracted);
  return !hasLeft && departures.length > 0 ? unknown("the record of its leaving was retracted", departures) : [];
}

function stillWaiting(standing: EventView[]): Conclusion[] {
  const closed = new Set(standing.flatMap(({ type, data }) => (type === "draft_closed" ? [data.proposal] : [])));
  const open = standing.filter(({ type, data }) => type === "draft" && !closed.has(data.proposal));
  return open.length > 0
    ? [{ ...said("waiting", "It is waiting for the owner in the Inbox.", open), href: "/inbox" }]
    : [];
}

/** The last decided verdict for each maker and checker, or else the last of any kind. An error takes nothing back. */
function lastWords(events: EventView[]): EventView[] {
  const verdicts = events.filter(({ type }) => type === "verdict");
  const byPair = groupBy(verdicts, ({ data }) => JSON.stringify([data.maker, data.checker]));
  return [...byPair.values()].flatMap(
    (own) => own.findLast(({ data }) => isDecided(String(data.verdict))) ?? own.slice(-1),
  );
}

function isRejection({ data }: EventView): boolean {
  return isDisagreement(String(data.verdict));
}

/** A checker that judged the story for several makers is named with the maker. */
function checkersOf(verdicts: EventView[], all: EventView[]): string {
  const names = verdicts.map(({ data: { maker, checker } }) =>
    all.some(({ data }) => data.checker === checker && data.maker !== maker)
      ? `${checker} for ${maker}`
      : String(checker),
  );
  return names.length === 2 ? names.join(" and ") : someOf(names);
}

/** The owner's verdict on a draft that they edited is `revise`, and is no objection to what they then approved. */
function objections(verdicts: EventView[], consent: EventView): EventView[] {
  const isOwners = ({ data }: EventView) => consent.data.gate === BUILT_IN_GATE && data.checker === INBOX_CHECKER;
  return verdicts.filter((verdict) => isRejection(verdict) && !isOwners(verdict));
}

function despiteRejection(name: string, allow: EventView, standing: EventView[]): Conclusion[] {
  const earlier = lastWords(standing.filter(({ at }) => at <= allow.at));
  const against = objections(earlier, allow);
  if (against.length === 0) return [];
  const sentence = `${name} was allowed although ${checkersOf(against, earlier)} had rejected it.`;
  return [said("sent_after_rejection", sentence, [...against, allow])];
}

/** For a story in which nothing was allowed or sent. Where no sends are logged at all, their absence says nothing. */
function whereItStopped(standing: EventView[], logsSends: boolean): Conclusion {
  const unsent = (kind: ConclusionKind, what: string, events: EventView[]) =>
    said(kind, logsSends ? `${what}, and no log shows that it was ever sent.` : `${what}.`, events);
  const canary = standing.findLast(({ type }) => type === "canary");
  if (canary)
    return unsent("canary", `It was a known-${canary.data.truth} canary for ${canary.data.checker}`, [canary]);

  const last = standing.findLast(
    ({ type, data }) =>
      type === "approval" ||
      type === "revocation" ||
      (type === "draft_closed" && data.outcome !== "approved") ||
      (type === "gate" && data.decision === "refuse" && !data.dry_run),
  );
  const verdicts = lastWords(standing);
  const rejections = verdicts.filter(isRejection);
  if (last && last.data.outcome !== "rejected") {
    const { gate, reason, approver } = last.data;
    if (last.type === "approval") {
      const against = objections(verdicts, last);
      const although = against.length > 0 ? ` although ${checkersOf(against, verdicts)} rejected it` : "";
      return unsent("not_sent", `It was approved${approver ? ` by ${approver}` : ""}${although}`, [...against, last]);
    }
    if (last.type === "revocation") return unsent("not_sent", "Its approval was taken back", [last]);
    if (last.type === "draft_closed") return unsent("not_sent", "It was withdrawn", [last]);
    const refused = `refused by ${gateName(gate)}${reason ? ` (${words(String(reason))})` : ""}`;
    if (rejections.length === 0) return unsent("not_sent", `It was ${refused}`, [last]);
    return unsent("rejected", `It was rejected by ${checkersOf(rejections, verdicts)} and ${refused}`, [
      ...rejections,
      last,
    ]);
  }
  if (last) return unsent("rejected", "It was rejected by the owner", [last]);

  const approvals = verdicts.filter(({ data }) => data.verdict === "approve");
  const label = standing.findLast(({ type }) => type === "label");
  const parts = [
    ...(rejections.length > 0 ? [`rejected by ${checkersOf(rejections, verdicts)}`] : []),
    ...(approvals.length > 0 ? [`approved by ${checkersOf(approvals, verdicts)}`] : []),
  ];
  const decided = parts.length > 0 ? `It was ${parts.join(", but ")}` : "No checker decided it";
  const kind = rejections.length > 0 ? "rejected" : approvals.length > 0 ? "approved" : "undecided";
  const labelled = label ? `${decided}. It is labelled ${label.data.truth}` : decided;
  const events = [...verdicts, ...(label ? [label] : [])];
  return kind === "rejected" ? unsent(kind, labelled, events) : said(kind, `${labelled}.`, events);
}
