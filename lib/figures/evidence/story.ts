import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { draftFacts, draftsOfProposal } from "@/lib/store/queries/drafts";
import { proposalKey } from "@/lib/store/queries/events";
import { type EventView, eventViews } from "./event-view";

export const LONGEST_STORY = 500;
const LINKS = ["token_id", "message_id", "content_hash"] as const;

type Link = (typeof LINKS)[number];
type Row = { seq: number; at: number; proposal: string | null } & Record<Link, string | null>;

const COLUMNS = "seq, at, proposal, token_id, message_id, content_hash";

/**
 * All that is known of one proposal or message, oldest first. It starts from whichever id fits, and follows tokens,
 * message ids and hashes, since an approval or a Sent folder often names nothing else.
 */
export function storyOf(db: Db, id: string): EventView[] {
  return eventViews(db, storySeqs(db, id, LONGEST_STORY));
}

export function storySeqs(db: Db, id: string, most: number): number[] {
  const found = new Map<number, Row>();
  const followed = new Set<string>();
  const rowsWith = (link: Link | "proposal", value: string): Row[] => {
    if (followed.has(`${link} ${value}`)) return [];
    followed.add(`${link} ${value}`);
    const [condition, values] =
      link === "proposal"
        ? ["proposal_key = ? AND proposal = ?", [proposalKey(value), value]]
        : [`${link} = ?`, [value]];
    return query<Row>(db, `SELECT ${COLUMNS} FROM events WHERE ${condition} LIMIT ?`).all(...values, most);
  };

  // A draft and the pipeline's proposal that it carries are one story.
  const aliasesOf = (proposal: string) => {
    if (followed.has(`aliases ${proposal}`)) return [];
    followed.add(`aliases ${proposal}`);
    return [draftFacts(db, proposal)?.pipeline_proposal ?? [], draftsOfProposal(db, proposal)].flat();
  };
  const bare = id.replace(/^<(.*)>$/, "$1");
  const queue = [
    ...[id, ...aliasesOf(id)].flatMap((proposal) => rowsWith("proposal", proposal)),
    ...rowsWith("token_id", id),
    ...[bare, `<${bare}>`].flatMap((spelling) => rowsWith("message_id", spelling)),
    ...[id, id.toLowerCase()].flatMap((spelling) => rowsWith("content_hash", spelling)),
  ];
  for (const row of queue) {
    if (found.size >= most) break;
    if (found.has(row.seq)) continue;
    found.set(row.seq, row);
    if (row.proposal) for (const other of rowsWith("proposal", row.proposal)) queue.push(other);
    for (const proposal of row.proposal ? aliasesOf(row.proposal) : []) queue.push(...rowsWith("proposal", proposal));
    for (const link of LINKS) {
      const linked = row[link] ? rowsWith(link, row[link]) : [];
      // Another proposal with the same words is another story.
      for (const other of linked) if (link !== "content_hash" || !row.proposal || !other.proposal) queue.push(other);
    }
  }
  return [...found.values()].sort((a, b) => a.at - b.at || a.seq - b.seq).map(({ seq }) => seq);
}
