import type { Db } from "@/db/connection";
import { leafHash } from "@/lib/model/events/leaf";
import { inclusionPath, rootFromPath } from "@/lib/model/proof/merkle";
import { readCheckpoint } from "@/lib/model/proof/signed-note";
import { subtreesOf } from "@/lib/store/ledger/tree";
import { leafJson } from "@/lib/store/queries/events";
import { latestCheckpointNote } from "./checkpoint";

export interface InclusionProof {
  /** The exact JSON that is hashed. */
  leaf: string;
  leaf_hash: string;
  /** Null until a checkpoint covers the event. Hashes are in base64. */
  inclusion: { index: number; size: number; path: string[]; checkpoint: string; holds: boolean } | null;
}

/** Shows that an event is in the tree that the latest checkpoint signs. */
export function inclusionProof(db: Db, seq: number): InclusionProof | undefined {
  const leaf = leafJson(db, seq);
  if (leaf === undefined) return undefined;
  const hash = leafHash(leaf);
  const proof = { leaf, leaf_hash: hash.toString("base64") };
  const latest = latestCheckpointNote.get(db);
  if (!latest || seq > latest.size) return { ...proof, inclusion: null };

  const { size, root } = readCheckpoint(latest.note, "The store");
  const index = seq - 1;
  const path = inclusionPath(subtreesOf(db), index, size);
  const holds = rootFromPath(hash, index, size, path).toString("base64") === root;
  const encoded = path.map((node) => node.toString("base64"));
  return { ...proof, inclusion: { index, size, path: encoded, checkpoint: latest.note, holds } };
}
