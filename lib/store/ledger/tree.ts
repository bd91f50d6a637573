import { type Db, inTransaction, prepared } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { nodeHash, type Subtrees } from "@/lib/model/proof/merkle";

/** Lower nodes are seven eighths of the tree, and cost microseconds to work out again. */
export const LOWEST_STORED = 4;
const BLOCK = 2 ** LOWEST_STORED;

/** The ledger's Merkle tree. Event N is leaf N − 1. */
export function subtreesOf(db: Db): Subtrees {
  const node = prepared<Buffer>(db, "SELECT hash FROM tree_nodes WHERE level = ? AND position = ?").pluck();
  const leaf = prepared<Buffer>(db, "SELECT hash FROM ledger WHERE seq = ?").pluck();
  const subtrees: Subtrees = (level, position) => {
    if (level === 0) return leaf.get(position + 1) ?? missing(position + 1);
    const stored = level >= LOWEST_STORED && node.get(level, position);
    return stored || nodeHash(subtrees(level - 1, 2 * position), subtrees(level - 1, 2 * position + 1));
  };
  return subtrees;
}

/** How many leaves the stored nodes cover. */
export function storedLeaves(db: Db): number {
  const last = prepared<number | null>(db, "SELECT max(position) FROM tree_nodes WHERE level = ?").pluck();
  return ((last.get(LOWEST_STORED) ?? -1) + 1) * BLOCK;
}

/** Stores the nodes over the first `size` leaves, at most `limit` leaves further. Gives whether more are left. */
export function growTree(db: Db, size: number, limit = Number.POSITIVE_INFINITY): boolean {
  return inTransaction(db, () => {
    const subtrees = subtreesOf(db);
    const insert = prepared(db, "INSERT OR REPLACE INTO tree_nodes (level, position, hash) VALUES (?, ?, ?)");
    const start = storedLeaves(db);
    for (let end = start + BLOCK; end <= Math.min(size, start + limit); end += BLOCK) {
      for (let level = LOWEST_STORED; end % 2 ** level === 0; level++) {
        const position = end / 2 ** level - 1;
        insert.run(level, position, subtrees(level, position));
      }
    }
    return storedLeaves(db) + BLOCK <= size;
  });
}

function missing(seq: number): never {
  throw new UserError(`Event ${seq} is missing from the ledger. Run \`dissent verify\`.`, 500);
}
