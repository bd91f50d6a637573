import { type Db, prepared } from "@/db/connection";
import { pushTo } from "@/lib/base/collections";
import { relaySource } from "@/lib/model/events/judge-calls";
import { type StoryEvent, storyMarks, UNCOUNTED } from "@/lib/model/events/marks";
import { proposalKey } from "@/lib/store/queries/events";
import type { Rollup } from "./rollup";

interface StoredStoryEvent extends StoryEvent {
  seq: number;
  proposal: string;
  stream: number | null;
}

/**
 * Works out the marks of whole proposals from what is stored and what is arriving. Stored events are corrected in
 * place and in the rollup; arriving ones get their `marks` set, for the caller to store.
 */
export function remarkStories(db: Db, arriving: ReadonlyMap<string, StoryEvent[]>, rollup: Rollup): void {
  // A withdrawal can make a repeat the first verdict, and a canary's reveal clears every mark. Nothing else reaches so far.
  const isFarReaching = (events: StoryEvent[]) => events.length === 0 || events.some(({ type }) => type === "canary");
  const stored = storedStories(db, [...arriving.keys()], [...arriving.values()].some(isFarReaching));
  const update = prepared(db, "UPDATE events SET marks = ? WHERE seq = ?");
  for (const [proposal, newEvents] of arriving) {
    const oldEvents = stored.get(proposal) ?? [];
    const marks = storyMarks([...oldEvents, ...newEvents]);
    oldEvents.forEach((event, index) => {
      const corrected = marks[index] ?? 0;
      if (corrected === event.marks) return;
      update.run(corrected, event.seq);
      rollup.add(event.stream, event.at, event.marks, -1);
      rollup.add(event.stream, event.at, corrected);
    });
    newEvents.forEach((event, index) => {
      event.marks = marks[oldEvents.length + index] ?? 0;
    });
  }
}

function storedStories(db: Db, proposals: string[], isWhole: boolean): Map<string, StoredStoryEvent[]> {
  // In key order, so that the index is walked once rather than jumped about in.
  const keys = Int32Array.from(new Set(proposals.map(proposalKey))).sort();
  const rows = prepared<StoredStoryEvent>(
    db,
    `SELECT e.seq, e.type, e.at, e.outcome, e.marks, e.proposal, e.stream,
       o.import <> '' OR o.source GLOB '${relaySource("*")}' AS ingested,
       s.maker || char(0) || s.checker AS pair, s.maker_model || char(0) || s.checker_model || char(0) || s.checker_version AS models
     FROM json_each(?) AS wanted
     CROSS JOIN events e INDEXED BY events_by_proposal ON e.proposal_key = wanted.value
     CROSS JOIN origins o ON o.id = e.origin
     LEFT JOIN streams s ON s.id = e.stream
     WHERE NOT e.retracted AND e.type IN ('verdict', 'label', 'canary') ${isWhole ? "" : `AND e.marks & ${UNCOUNTED} = 0`}`,
  ).all(`[${keys.join()}]`);
  const stories = new Map<string, StoredStoryEvent[]>();
  for (const row of rows) pushTo(stories, row.proposal, row);
  return stories;
}
