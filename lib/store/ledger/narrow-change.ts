import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { changedWithin, type Problem } from "@/lib/model/proof/verification";

/**
 * A leaf that was edited and hashed again shows only as a range: of a checkpoint, and of a node of the stored tree. This
 * makes one problem of them, and names the event where the store's index still has it as it was.
 */
export function narrowChange(stored: Db, replayed: Db, problems: Problem[]): Problem[] {
  const ranges = problems.flatMap(({ range }) => range ?? []);
  const [from, to] = [Math.max(...ranges.map((range) => range.from)), Math.min(...ranges.map((range) => range.to))];
  if (ranges.length === 0 || from > to) return problems;
  const indexed = new Map(rowsOf(stored, from, to));
  const [event] = rowsOf(replayed, from, to).find(([seq, row]) => indexed.get(seq) !== row) ?? [];
  const narrowed = event
    ? changedWithin(event, event, "it is no longer what was signed and indexed")
    : changedWithin(from, to, "they no longer give the hash that was stored for them");
  return [narrowed, ...problems.filter(({ range }) => !range)];
}

/** Only what an event's own leaf decides, since a change to one event can alter the marks of others. */
function rowsOf(db: Db, from: number, to: number): [number, string][] {
  const source = `SELECT seq, json_array(type, at, proposal, outcome, gate, content_hash, token_id, message_id, latency_ms,
      maker, checker, maker_model, checker_model, checker_version, "import", source, "key")
    FROM events LEFT JOIN streams ON streams.id = stream LEFT JOIN origins ON origins.id = origin
    WHERE seq BETWEEN ? AND ? ORDER BY seq`;
  return query<[number, string]>(db, source).raw().all(from, to);
}
