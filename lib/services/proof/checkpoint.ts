import { generateKeyPairSync, randomBytes } from "node:crypto";
import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { DAY_MS } from "@/lib/base/days";
import { type CheckpointCause, checkpointEvent } from "@/lib/model/events/ledger";
import { rootHash } from "@/lib/model/proof/merkle";
import { type SigningKey, signCheckpoint, verifierOf, writeVerifierKey } from "@/lib/model/proof/signed-note";
import { verificationSchema } from "@/lib/model/proof/verification";
import { runYielding, WriteTurns } from "@/lib/store/imports/write-turns";
import { record } from "@/lib/store/ledger/append";
import { growTree, LOWEST_STORED, subtreesOf } from "@/lib/store/ledger/tree";
import { firstRecordedAfter, ledgerSize } from "@/lib/store/queries/events";
import { note } from "@/lib/store/work/notes";
import { sealedKind } from "@/lib/store/work/sealed";

const signingKeys = sealedKind("signing-key", z.object({ name: z.string(), d: z.string(), x: z.string() }));

/** The largest checkpoint so far. Kept outside the ledger too, where cutting the ledger's tail does not remove it. */
export const latestCheckpointNote = note(
  "latest-checkpoint",
  z.object({ size: z.int(), note: z.string(), at: z.number() }),
);

/** Signs the ledger's first `size` events, by default all of them, and records the note. */
export async function createCheckpoint(
  db: Db,
  { cause, by, size = ledgerSize(db) }: { cause: CheckpointCause; by?: string; size?: number },
  now: number,
): Promise<{ size: number; note: string }> {
  const grow = (nodes: number) => growTree(db, size, nodes * 2 ** LOWEST_STORED);
  await runYielding(db, new WriteTurns(db).repeat(grow));
  return inTransaction(db, () => {
    const signed = signCheckpoint({ size, root: rootHash(subtreesOf(db), size).toString("base64") }, signingKey(db));
    record(db, checkpointEvent.create(now, { size, note: signed, cause }), by);
    if (size >= (latestCheckpointNote.get(db)?.size ?? 0))
      latestCheckpointNote.set(db, { size, note: signed, at: now });
    return { size, note: signed };
  });
}

/** Makes a checkpoint a day after the last one, or after the first event. An idle ledger needs no more. */
export async function checkpointIfDue(db: Db, now: number): Promise<void> {
  const last = latestCheckpointNote.get(db);
  const waitingSince = firstRecordedAfter(db, last?.size ?? 0);
  // In either direction, so that one made under a wrong clock holds up no other.
  if (waitingSince !== undefined && Math.abs(now - (last?.at ?? waitingSince)) >= DAY_MS)
    await createCheckpoint(db, { cause: "daily" }, now);
}

export function publicKeyOf(db: Db): string {
  return writeVerifierKey(verifierOf(signingKey(db)));
}

/** For a backup: each store restored from it makes a key of its own. Gives the public half, if there was a key. */
export function discardSigningKey(db: Db): string | undefined {
  const key = signingKeys.get(db, "ledger");
  signingKeys.remove(db, "ledger");
  return key && writeVerifierKey(verifierOf(key));
}

function signingKey(db: Db): SigningKey {
  return (
    signingKeys.get(db, "ledger") ??
    inTransaction(db, () => {
      const { d = "", x = "" } = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
      const key = signingKeys.get(db, "ledger") ?? { name: `dissent/${randomBytes(8).toString("hex")}`, d, x };
      signingKeys.put(db, "ledger", key);
      return key;
    })
  );
}

export const lastVerificationNote = note("last-verification", verificationSchema.extend({ at: z.number() }));
