import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { draftFacts, draftsOfProposal } from "@/lib/store/queries/drafts";
import { proposalKey } from "@/lib/store/queries/events";
import { hashSpellings, messageIdSpellings } from "./pasted-id";

const LINKS = ["token_id", "message_id", "content_hash"] as const;

type Link = (typeof LINKS)[number];
type Row = { seq: number; at: number; proposal: string | null } & Record<Link, string | null>;

const COLUMNS = "seq, at, proposal, token_id, message_id, content_hash";

/** The events of one proposal or message, oldest first, by an id as it was logged. */
export function storySeqs(db: Db, id: string, most: number): number[] {
  return linkedSeqs(db, seqsNaming(db, id, most), most);
}

/** The events that have this id, whichever kind of id it is. */
export function seqsNaming(db: Db, id: string, most: number): number[] {
  return [
    ...[id, ...aliasesOf(db, id)].flatMap((proposal) => rowsWith(db, "proposal", proposal, most)),
    ...rowsWith(db, "token_id", id, most),
    ...messageIdSpellings(id).flatMap((spelling) => rowsWith(db, "message_id", spelling, most)),
    ...hashSpellings(id).flatMap((spelling) => rowsWith(db, "content_hash", spelling, most)),
  ].map(({ seq }) => seq);
}

/**
 * Some events with all that belong to them, oldest first. It follows tokens, message ids and hashes, since an approval
 * or a Sent folder often names nothing else.
 */
export function linkedSeqs(db: Db, start: readonly number[], most: number): number[] {
  const found = new Map<number, Row>();
  const followed = new Set<string>();
  const isNew = (key: string) => !followed.has(key) && Boolean(followed.add(key));
  const follow = (link: Link | "proposal", value: string) =>
    isNew(`${link} ${value}`) ? rowsWith(db, link, value, most) : [];

  const queue = query<Row>(db, `SELECT ${COLUMNS} FROM json_each(?) CROSS JOIN events ON seq = value`).all(
    JSON.stringify(start),
  );
  for (const row of queue) {
    if (found.size >= most) break;
    if (found.has(row.seq)) continue;
    found.set(row.seq, row);
    if (row.proposal && isNew(`aliases ${row.proposal}`)) {
      for (const proposal of [row.proposal, ...aliasesOf(db, row.proposal)])
        for (const other of follow("proposal", proposal)) queue.push(other);
    }
    for (const link of LINKS) {
      const linked = row[link] ? follow(link, row[link]) : [];
      // Another proposal with the same words is another story.
      for (const other of linked) if (link !== "content_hash" || !row.proposal || !other.proposal) queue.push(other);
    }
  }
  return [...found.values()].sort((a, b) => a.at - b.at || a.seq - b.seq).map(({ seq }) => seq);
}

function rowsWith(db: Db, link: Link | "proposal", value: string, most: number): Row[] {
  const [condition, values] =
    link === "proposal" ? ["proposal_key = ? AND proposal = ?", [proposalKey(value), value]] : [`${link} = ?`, [value]];
  return query<Row>(db, `SELECT ${COLUMNS} FROM events WHERE ${condition} LIMIT ?`).all(...values, most);
}

/** A draft and the pipeline's proposal that it carries are one story. */
function aliasesOf(db: Db, proposal: string): string[] {
  return [draftFacts(db, proposal)?.pipeline_proposal ?? [], draftsOfProposal(db, proposal)].flat();
}
