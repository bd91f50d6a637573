import { hash } from "node:crypto";

/** Gives the root of the complete subtree of 2^level leaves at this position, counted from 0. */
export type Subtrees = (level: number, position: number) => Buffer;

/** The RFC 6962 root of the first `size` leaves. */
export function rootHash(subtrees: Subtrees, size: number): Buffer {
  return size === 0 ? hash("sha256", "", "buffer") : rangeHash(subtrees, 0, size);
}

/** The RFC 6962 audit path of the leaf at `index`, counted from 0, nearest sibling first. */
export function inclusionPath(subtrees: Subtrees, index: number, size: number): Buffer[] {
  const path: Buffer[] = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    const split = start + 2 ** levelBelow(end - start);
    if (index < split) {
      path.unshift(rangeHash(subtrees, split, end));
      end = split;
    } else {
      path.unshift(rangeHash(subtrees, start, split));
      start = split;
    }
  }
  return path;
}

/** The root that a leaf and its audit path lead to. */
export function rootFromPath(leaf: Buffer, index: number, size: number, path: readonly Buffer[]): Buffer {
  const sibling = path.at(-1);
  if (!sibling) return leaf;
  const split = 2 ** levelBelow(size);
  return index < split
    ? nodeHash(rootFromPath(leaf, index, split, path.slice(0, -1)), sibling)
    : nodeHash(sibling, rootFromPath(leaf, index - split, size - split, path.slice(0, -1)));
}

const NODE_PREFIX = Buffer.of(1);

export function nodeHash(left: Buffer, right: Buffer): Buffer {
  return hash("sha256", Buffer.concat([NODE_PREFIX, left, right]), "buffer");
}

function rangeHash(subtrees: Subtrees, start: number, end: number): Buffer {
  if (end - start === 1) return subtrees(0, start);
  const level = levelBelow(end - start);
  const width = 2 ** level;
  if (end - start === 2 * width) return subtrees(level + 1, start / (2 * width));
  return nodeHash(subtrees(level, start / width), rangeHash(subtrees, start + width, end));
}

/** The level of the largest complete subtree with fewer than `size` leaves. */
function levelBelow(size: number): number {
  return (size - 1).toString(2).length - 1;
}
