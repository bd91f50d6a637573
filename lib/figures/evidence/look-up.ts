import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { bareId } from "./pasted-id";
import { seqsNaming } from "./story";

/** The events that someone means by a pasted id. The closest reading that finds any wins, and the slow ones come last. */
export function lookUp(db: Db, pasted: string, most: number): number[] {
  const bare = bareId(pasted);
  // A long id is often broken over two lines.
  const unbroken = bare.replace(/\s+/g, "");
  for (const id of new Set([pasted, pasted.trim(), bare, unbroken])) {
    const seqs = id ? seqsNaming(db, id, most) : [];
    if (seqs.length > 0) return seqs;
  }
  if (!bare) return [];
  const inAnyCase = query<number>(db, IN_ANY_CASE).pluck().all({ bare, id: unbroken, most });
  if (inAnyCase.length > 0 || !/@|^[0-9a-f]{64}$/i.test(unbroken)) return inAnyCase;
  const address = /<([^<>]+)$/.exec(unbroken)?.[1] ?? unbroken;
  return query<number>(db, IN_MAIL).pluck().all({ id: address.toLowerCase(), most });
}

/** The sends that may have been logged under one of these hashes. Only a send's first hash has an index. */
export function sendsWithHashes(db: Db, hashes: readonly string[], most: number): number[] {
  const source = `SELECT seq FROM sends WHERE EXISTS (
    SELECT 1 FROM json_each(hashes) WHERE value IN (SELECT value FROM json_each(?))) LIMIT ?`;
  return hashes.length === 0 ? [] : query<number>(db, source).pluck().all(JSON.stringify(hashes), most);
}

const IN_ANY_CASE = `SELECT seq FROM events
  WHERE proposal COLLATE NOCASE IN (@bare, @id) OR token_id COLLATE NOCASE IN (@bare, @id)
    OR message_id COLLATE NOCASE IN (@id, '<' || @id || '>') OR content_hash COLLATE NOCASE IN (@id, 'sha256:' || @id)
  LIMIT @most`;

/** What only a message's own row holds: its other hashes, the id that it first had, and whom it went to. */
const IN_MAIL = `SELECT seq FROM events INDEXED BY events_by_type CROSS JOIN ledger USING (seq)
  WHERE type IN ('send', 'gate') AND (lower(leaf ->> '$.data.original_id') = @id
    OR EXISTS (SELECT 1 FROM json_each(leaf, '$.data.content_hashes') WHERE value = @id)
    OR EXISTS (SELECT 1 FROM json_each(text, '$.recipients') WHERE lower(value) = @id OR instr(lower(value), '<' || @id || '>')))
  ORDER BY at DESC LIMIT @most`;
