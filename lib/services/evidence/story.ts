import type { Db } from "@/db/connection";
import { inSnapshot } from "@/db/connection";
import { memoized } from "@/lib/base/collections";
import { DAY_MS, dayOf } from "@/lib/base/days";
import { conclusionsOf, isAudited } from "@/lib/figures/evidence/conclusion";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import { defaultGateWindow, type GateReview, gateWindowOf, reviewGates } from "@/lib/figures/evidence/gate-review";
import { lookUp, sendsWithHashes } from "@/lib/figures/evidence/look-up";
import { bareId } from "@/lib/figures/evidence/pasted-id";
import { linkedSeqs, seqsNaming } from "@/lib/figures/evidence/story";
import { isAllow, reconciledAs } from "@/lib/figures/evidence/story-messages";
import { auditedExtent } from "@/lib/figures/gate/gate-logs";
import { verdictsOnDraft } from "@/lib/figures/gate/guards";
import type { Config } from "@/lib/model/config/schema";
import type { SendData } from "@/lib/model/events/gate";
import type { Conclusion } from "@/lib/model/story";
import { asJudged } from "@/lib/services/gate/stand-in";
import { draftEventsOf, draftFacts } from "@/lib/store/queries/drafts";
import { refuseWhileRetracting } from "@/lib/store/queries/retracting";
import { heldDrafts } from "@/lib/store/work/held-drafts";

const LONGEST_STORY = 500;

export interface Story {
  conclusion: Conclusion;
  /** What else is so, such as what became of another message with the same content. */
  also: Conclusion[];
  /** Oldest first. */
  events: EventView[];
}

type Reviewer = (at: number) => GateReview;

/** All that is known of one proposal or message, and what it comes to. Undefined where nothing has that id. */
export function tellStory(db: Db, config: Config, pasted: string, now: number): Story | undefined {
  return inSnapshot(db, () => {
    refuseWhileRetracting(db);
    const recent = defaultGateWindow(db, config, now);
    const reviewOfDays = memoized((from: string, to: string) => reviewGates(db, config, { from, to }, now));
    const reviewAt: Reviewer = (at) => {
      const { from, to } = gateWindowOf(dayOf(at, config.timezone), recent);
      return reviewOfDays(from, to);
    };
    const start = [...copiesFor(db, new Set([bareId(pasted).toLowerCase()])), ...lookUp(db, pasted, LONGEST_STORY)];
    const events = gather(db, start, reviewAt);
    if (events.length === 0) return undefined;
    const [conclusion, ...also] = conclusionsOf(events, ({ at }) => reviewAt(Date.parse(at)), {
      isCutShort: events.length >= LONGEST_STORY,
      logsSends: auditedExtent(db, config.timezone) !== null,
    });
    return conclusion && { conclusion, also, events };
  });
}

/** Shared ids are not the only ties between events, and each event that is tied in may bring others. */
function gather(db: Db, start: number[], reviewAt: Reviewer): EventView[] {
  for (let seqs = start; ; ) {
    const events = eventViews(db, linkedSeqs(db, seqs, LONGEST_STORY));
    const known = new Set(events.map(({ seq }) => seq));
    if (known.size >= LONGEST_STORY) return events;
    const tied = [...reconciledWith(events, reviewAt), ...ofSameContent(db, events), ...ofWaitingDrafts(db, events)];
    if (tied.every((seq) => known.has(seq))) return events;
    seqs = [...known, ...tied];
  }
}

/** The decision that the Gate page matches with each send, and the send that it matches with each decision. */
function reconciledWith(events: EventView[], reviewAt: Reviewer): number[] {
  return events.filter(isAudited).flatMap((event) => {
    const at = Date.parse(event.at);
    if (event.type === "send") {
      const send = reconciledAs(event, reviewAt(at));
      return send ? [send.seq, send.decision ?? []].flat() : [];
    }
    // A send can be a day away from its decision, and so in the next window.
    const reviews = isAllow(event) ? new Set([at - DAY_MS, at, at + DAY_MS].map(reviewAt)) : [];
    return [...reviews].flatMap(({ audit }) =>
      audit.reconciliation.sends.filter(({ decision }) => decision === event.seq).map(({ seq }) => seq),
    );
  });
}

/** A mail from a Sent folder has several possible hashes, and a draft that went around the gate has only one of them. */
function ofSameContent(db: Db, events: EventView[]): number[] {
  const own = new Set(events.flatMap(({ data }) => (data.content_hash ? String(data.content_hash) : [])));
  const possible = events.flatMap(({ type, data }) => (type === "send" && (data as SendData).content_hashes) || []);
  return [
    ...sendsWithHashes(db, [...own], LONGEST_STORY),
    ...[...new Set(possible)].flatMap((hash) => seqsNaming(db, hash, LONGEST_STORY)),
  ];
}

/** A waiting draft has the verdicts that its card shows. A planted copy so has the story that its real draft would. */
function ofWaitingDrafts(db: Db, events: EventView[]): number[] {
  const ids = new Set(events.flatMap(({ data }) => [data.proposal, data.content_hash]));
  const drafts = events.flatMap(({ type, data }) => {
    const id = String(data.proposal);
    return (type === "draft" && draftEventsOf(db, id)?.closed === null && draftFacts(db, id)) || [];
  });
  return [
    ...copiesFor(db, ids),
    ...drafts.flatMap((draft) => {
      const judged = asJudged(db, draft);
      const named = [judged.proposal, judged.proposed_hash].flatMap((id) => seqsNaming(db, id, LONGEST_STORY));
      const own = eventViews(db, named).filter(({ data }) => !data.proposal || data.proposal === judged.proposal);
      return [...verdictsOnDraft(db, judged), ...own].map(({ seq }) => seq);
    }),
  ];
}

/** The events of the planted copies that wait in place of the drafts with these ids or hashes. */
function copiesFor(db: Db, ids: ReadonlySet<unknown>): number[] {
  return heldDrafts
    .all(db)
    .map(({ value }) => value.data)
    .filter(
      ({ proposal, content_hash }) => ids.has(proposal) || ids.has(proposal.toLowerCase()) || ids.has(content_hash),
    )
    .map(({ held_behind }) => held_behind);
}
