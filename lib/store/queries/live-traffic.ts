import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { DAY_MS, dayOf, WEEK_MS } from "@/lib/base/days";
import type { Content } from "@/lib/model/canary/content";
import { asContent, MAX_CONTENT_CHARS } from "@/lib/model/canary/content";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { draftEvent } from "@/lib/model/events/drafts";
import { type KeptRequest, relaySource } from "@/lib/model/events/judge-calls";
import { DECIDED, MARKS } from "@/lib/model/events/marks";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { proposalKey, readEvents } from "./events";
import { allStreams } from "./streams";

const APPROVED_WITHIN_MS = 30 * DAY_MS;
const MOST_APPROVED = 200;

export interface Work {
  proposal?: string;
  content: Content;
}

/** A live verdict, with the model and prompt that gave it. */
export interface JudgeCall {
  seq: number;
  prompt: string;
  proposal: string | null;
}

const MOST_SEARCHED = 20_000;
const HAS_REQUEST = "WHERE (SELECT text -> 'request' FROM ledger WHERE seq = e.seq) IS NOT NULL";
const CALL = `e.seq, e.proposal, (SELECT checker_model || ' ' || checker_version FROM streams WHERE id = e.stream) AS prompt`;

/** What a pair's real proposals look like, so that canaries can look the same. */
export function liveTraffic(
  db: Db,
  config: Config,
  route: { maker: string; askers: { checker: string }[] },
  now: number,
) {
  const partyFor = partyNamer(config);
  const checkers = route.askers.map(({ checker }) => checker);
  const own = allStreams(db).filter(
    ({ maker, checker }) => partyFor(maker) === route.maker && checkers.includes(partyFor(checker)),
  );
  const ids = JSON.stringify(own.map(({ id }) => id));
  const since = (marks: number) =>
    `json_each(?) CROSS JOIN events e INDEXED BY events_by_stream ON e.stream = value AND e.at >= ? AND e.marks & ${marks}`;
  const latest = (start: number, marks: number, most: number) =>
    own.flatMap(({ id, maker }) =>
      query<{ seq: number; proposal: string | null }>(
        db,
        `SELECT seq, proposal FROM events INDEXED BY events_by_stream
         WHERE stream = ? AND at >= ? AND marks & ? ORDER BY at DESC LIMIT ?`,
      )
        .all(id, start, marks, most)
        .map((row) => ({ ...row, maker })),
    );

  const callsSince = (start: number | undefined, most: number, condition: string) =>
    own
      .flatMap(({ id }) =>
        query<JudgeCall>(
          db,
          `SELECT ${CALL} FROM (
             SELECT seq, stream, proposal FROM events INDEXED BY events_by_stream
             WHERE stream = ? AND at >= ? AND marks & ${DECIDED | MARKS.repeated} ORDER BY at DESC LIMIT ${MOST_SEARCHED}
           ) e ${condition} LIMIT ?`,
        ).all(id, Math.max(start ?? 0, now - APPROVED_WITHIN_MS), most),
      )
      .sort((a, b) => b.seq - a.seq)
      .slice(0, most);

  return {
    /** The latest proposals, with the maker's raw name. */
    samples: () => latest(0, DECIDED, 20),

    /** What the checker was shown lately, where the log has it. */
    contents: () =>
      latest(0, DECIDED, 20).flatMap(({ seq, proposal }) =>
        [contentOf(db, seq, proposal)].filter((found) => found !== undefined),
      ),

    /** The latest verdicts of the past 30 days, from an instant on. */
    calls: (start: number | undefined, most: number) => callsSince(start, most, ""),

    /** The same, of those whose request is kept. */
    keptCalls: (start: number | undefined, most: number) => callsSince(start, most, HAS_REQUEST),

    /** The approvals of one proposal, from an instant on. */
    callsOn: (proposal: string, start = 0) =>
      query<JudgeCall>(
        db,
        `SELECT ${CALL} FROM events e INDEXED BY events_by_proposal
         WHERE proposal_key = ? AND proposal = ? AND at >= ? AND marks & ${MARKS.approved}
           AND stream IN (SELECT value FROM json_each(?))`,
      ).all(proposalKey(proposal), proposal, start, ids),

    /** Some of the last week's verdict times, at random. */
    moments: (most: number) =>
      query<number>(db, `SELECT e.at FROM ${since(DECIDED)} ORDER BY random() LIMIT ?`)
        .pluck()
        .all(ids, now - WEEK_MS, most),

    /** The proposals decided in the last seven days. A panel's seats all see the same ones. */
    weeklyVolume(): number {
      const decided = query<number>(
        db,
        "SELECT total(decided) FROM json_each(?) CROSS JOIN daily ON stream = value AND day > ?",
      );
      return (decided.pluck().get(ids, dayOf(now - WEEK_MS, config.timezone)) ?? 0) / checkers.length;
    },

    /** What the checker approved lately, less what any checker disagreed with or a label calls bad. */
    approved: () =>
      latest(now - APPROVED_WITHIN_MS, MARKS.approved, MOST_APPROVED)
        .sort((a, b) => b.seq - a.seq)
        .slice(0, MOST_APPROVED)
        .flatMap(({ seq, proposal }) => {
          const content = proposal !== null && isDisputed(db, proposal) ? undefined : contentOf(db, seq, proposal);
          return content === undefined ? [] : { proposal: proposal ?? undefined, content };
        }),
  };
}

/** A proposal's latest approved content, unless it has been disputed or erased. */
export function approvedWork(db: Db, proposal: string): Work | undefined {
  const approvals = query<number>(
    db,
    `SELECT seq FROM events INDEXED BY events_by_proposal
     WHERE proposal_key = ? AND proposal = ? AND marks & ${MARKS.approved} ORDER BY seq DESC`,
  );
  const seqs = isDisputed(db, proposal) ? [] : approvals.pluck().all(proposalKey(proposal), proposal);
  const content = seqs.map((seq) => contentOf(db, seq, proposal)).find((found) => found !== undefined);
  return content === undefined ? undefined : { proposal, content };
}

/** What a verdict's checker was shown. A draft's is the whole message, with its class. */
export function contentOf(db: Db, verdictSeq: number, proposal: string | null): Content | undefined {
  const text = query<string | null>(db, "SELECT text ->> 'content' FROM ledger WHERE seq = ?").pluck().get(verdictSeq);
  if (!text?.trim() || text.length > MAX_CONTENT_CHARS) return undefined;
  const [draft] = proposal === null ? [] : readEvents(db, draftEvent, { proposal });
  if (!draft?.text) return asContent(text);
  const { note: _note, ...fields } = draft.text;
  const message = { action_class: draft.data.action_class, ...fields };
  return JSON.stringify(message).length > MAX_CONTENT_CHARS ? undefined : message;
}

/** The request behind a judge's verdict, unless it was never kept or has been erased. */
export function keptRequestOf(db: Db, verdictSeq: number): KeptRequest | undefined {
  return readEvents(db, verdictEvent, { seq: verdictSeq })[0]?.text?.request;
}

/** Whether a relayed call had no work where it was sought. The work's hash outlasts an erasure, so that is not mistaken for it. */
export function lackedWork(db: Db, verdictSeq: number): boolean {
  const [call] = readEvents(db, verdictEvent, { seq: verdictSeq });
  return call !== undefined && call.origin.source === relaySource(call.data.checker) && !call.data.content_hash;
}

function isDisputed(db: Db, proposal: string): boolean {
  const found = query(
    db,
    `SELECT 1 FROM events INDEXED BY events_by_proposal
     WHERE proposal_key = ? AND proposal = ? AND marks & ${MARKS.disagreed | MARKS.missed}`,
  );
  return found.get(proposalKey(proposal), proposal) !== undefined;
}
