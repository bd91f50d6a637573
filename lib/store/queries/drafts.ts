import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { canaryEvent } from "@/lib/model/events/canaries";
import type { DraftData, DraftOutcome } from "@/lib/model/events/drafts";
import { overrideEvent } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import type { Leaf } from "@/lib/model/events/leaf";
import { readEvents } from "./events";

/** A draft without its message. `content_hash` is that of its text now, after any edit. */
export interface DraftFacts extends DraftData {
  seq: number;
  at: number;
  /** Its place among the events: `seq`, unless a planted copy waited for it. */
  arrived: number;
  /** The hash of what the agent proposed. */
  proposed_hash: string;
  /** The event that holds its text now. */
  text_seq: number;
}

const FACTS = `SELECT leaf, edit.seq AS edited, edit.content_hash AS hash
  FROM drafts CROSS JOIN ledger USING (seq) LEFT JOIN events AS edit ON edit.seq = drafts.edited`;

interface FactsRow {
  leaf: string;
  edited: number | null;
  hash: string | null;
}

function factsOf({ leaf, edited, hash }: FactsRow): DraftFacts {
  const { seq, at, data }: Leaf<DraftData> = JSON.parse(leaf);
  return {
    ...data,
    seq,
    at,
    arrived: data.held_behind ?? seq,
    content_hash: hash ?? data.content_hash,
    proposed_hash: data.content_hash,
    text_seq: edited ?? seq,
  };
}

export function draftFacts(db: Db, id: string): DraftFacts | undefined {
  const row = query<FactsRow>(db, `${FACTS} WHERE id = ?`).get(id);
  return row && factsOf(row);
}

/** Oldest first. */
export function waitingDrafts(db: Db): DraftFacts[] {
  const waiting = query<FactsRow>(db, `${FACTS} WHERE closed IS NULL`).all().map(factsOf);
  return waiting.sort((a, b) => a.arrived - b.arrived);
}

/** The ids of the drafts that carry a pipeline's proposal. */
export function draftsOfProposal(db: Db, proposal: string): string[] {
  return query<string>(db, "SELECT id FROM drafts WHERE pipeline_proposal = ?").pluck().all(proposal);
}

export function overrideOfToken(db: Db, tokenId: string) {
  const seq = query<number>(db, "SELECT seq FROM events INDEXED BY events_by_token WHERE token_id = ? AND type = ?")
    .pluck()
    .get(tokenId, overrideEvent.name);
  return seq === undefined ? undefined : readEvents(db, overrideEvent, { seq })[0];
}

/** The start of a draft's subject, or else of its body. In SQL, so that its attachments are not loaded. */
export function draftTitle(db: Db, seq: number): string | null {
  const title = "substr(coalesce(nullif(text ->> 'subject', ''), text ->> 'body'), 1, 120)";
  return query<string | null>(db, `SELECT ${title} FROM ledger WHERE seq = ?`).pluck().get(seq) ?? null;
}

export function countWaiting(db: Db): number {
  return query<number>(db, "SELECT count(*) FROM drafts WHERE closed IS NULL").pluck().get() ?? 0;
}

/** The numbers of a draft's own event and of the one that closed it, which is null while it waits. */
export function draftEventsOf(db: Db, id: string): { seq: number; closed: number | null } | undefined {
  return query<{ seq: number; closed: number | null }>(db, "SELECT seq, closed FROM drafts WHERE id = ?").get(id);
}

/** The ids of the drafts that left the Inbox last, newest first. */
export function lastClosedDrafts(db: Db, limit: number): string[] {
  return query<string>(db, "SELECT id FROM drafts WHERE closed IS NOT NULL ORDER BY closed DESC LIMIT ?")
    .pluck()
    .all(limit);
}

interface LikeDraft {
  id: string;
  actor: string;
  outcome: DraftOutcome | null;
  /** When it was closed. */
  at: number;
  /** When the owner replaced this content with an edit. */
  replaced: number | null;
}

/** The other drafts that have or had some content, in the order in which they were closed, and then those that wait. */
export function draftsLike(db: Db, { proposal = "", content_hash }: { proposal?: string; content_hash: string }) {
  return query<LikeDraft>(
    db,
    `SELECT id, leaf ->> '$.data.actor' AS actor, closing.outcome, closing.at,
       iif(edit.content_hash <> @content_hash, edit.at, NULL) AS replaced
     FROM drafts CROSS JOIN ledger USING (seq)
     LEFT JOIN events AS closing ON closing.seq = drafts.closed LEFT JOIN events AS edit ON edit.seq = drafts.edited
     WHERE id <> @proposal AND id IN (SELECT proposal FROM events INDEXED BY events_by_content
       WHERE content_hash = @content_hash AND type IN ('draft', 'draft_edited'))
     ORDER BY drafts.closed NULLS LAST`,
  ).all({ content_hash, proposal });
}

/** What happened to a draft's content after an event: how often a gate refused its agent, and when a Sent folder has it. */
export function attemptsAfter(db: Db, { actor, content_hash }: DraftData, seq: number) {
  const later = query<{ type: string; outcome: string | null; at: number; actor: string | null }>(
    db,
    `SELECT type, outcome, at, leaf ->> '$.data.actor' AS actor FROM events INDEXED BY events_by_content CROSS JOIN ledger USING (seq)
     WHERE content_hash = ? AND seq > ? AND at >= (SELECT at - 1000 FROM events WHERE seq = ?) AND NOT retracted
       AND type IN ('draft', 'gate', 'send') ORDER BY seq`,
  ).all(content_hash, seq, seq);
  // What follows a new draft of the same content is that draft's story.
  const again = later.findIndex(({ type }) => type === "draft");
  const own = again < 0 ? later : later.slice(0, again);
  return {
    refused: own.filter((event) => event.outcome === "refuse" && event.actor === actor).length,
    left: own.find(({ type }) => type === "send")?.at,
  };
}

/** Whether a draft or a gate's decision had this content before event `seq`, so that the owner may have met it. */
export function wasContentShown(db: Db, contentHash: string, seq = Number.MAX_SAFE_INTEGER): boolean {
  const source = `SELECT 1 FROM events INDEXED BY events_by_content
    WHERE content_hash = ? AND seq < ? AND type IN ('draft', 'draft_edited', 'gate')`;
  return query(db, source).get(contentHash, seq) !== undefined;
}

const MOST_SEARCHED = 5000;

/** The events of these keys' drafts that left the Inbox last, newest first. Planted copies are left out. */
export function decidedDraftsOf(db: Db, actors: readonly string[], limit: number): number[] {
  const latest = query<{ seq: number; id: string }>(
    db,
    `SELECT seq, id FROM (SELECT seq, id FROM drafts WHERE closed IS NOT NULL ORDER BY closed DESC LIMIT ${MOST_SEARCHED})
     CROSS JOIN ledger USING (seq) WHERE leaf ->> '$.data.actor' IN (SELECT value FROM json_each(?)) LIMIT ?`,
  ).all(JSON.stringify(actors), 2 * limit);
  const real = latest.filter(({ id }) => readEvents(db, canaryEvent, { proposal: id, limit: 1 }).length === 0);
  return real.slice(0, limit).map(({ seq }) => seq);
}

const MOST_DEPARTURES = 100;
/** A delivery that took longer to fail is taken to have left, which errs towards a warning. */
const LONGEST_DELIVERY_MS = 10 * 60_000;

/** When the built-in gate let some content out, newest first, and as which draft if any. A failed delivery is left out. */
export function departuresOf(db: Db, contentHash: string) {
  return query<{ at: number; draft: string | null }>(
    db,
    `SELECT g.at, g.proposal AS draft FROM events g INDEXED BY events_by_content CROSS JOIN ledger l ON l.seq = g.seq
     WHERE g.content_hash = ? AND g.type = 'gate' AND g.gate = ? AND g.outcome = 'allow'
       AND l.leaf ->> '$.data.dry_run' IS NOT TRUE
       AND NOT EXISTS (SELECT 1 FROM events d INDEXED BY events_by_type CROSS JOIN ledger dl ON dl.seq = d.seq
         WHERE d.type = 'delivery' AND d.at BETWEEN g.at AND g.at + ${LONGEST_DELIVERY_MS}
           AND dl.leaf ->> '$.data.allowed_by' = g.seq AND dl.leaf ->> '$.data.outcome' = 'failed')
     ORDER BY g.seq DESC LIMIT ${MOST_DEPARTURES}`,
  ).all(contentHash, BUILT_IN_GATE);
}
