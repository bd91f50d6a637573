import { generateKeyPairSync, randomBytes } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type Db, inTransaction, prepared } from "@/db/connection";
import { record } from "@/lib/ledger/append";
import { ledgerSize, readEvents } from "@/lib/ledger/read";
import { note } from "@/lib/store/notes";
import { sealedKind } from "@/lib/store/sealed";
import { DAY_MS } from "@/lib/time/days";
import { type CheckpointCause, checkpointEvent } from "./events";
import { rootHash } from "./merkle";
import { type SigningKey, signCheckpoint, verifierOf, writeVerifierKey } from "./signed-note";
import { growTree, subtreesOf } from "./tree";

const GROWTH_STEP = 8192;

const signingKeys = sealedKind<SigningKey>("signing-key");

/** The largest checkpoint so far. Kept outside the ledger too, where cutting the ledger's tail does not remove it. */
export const latestCheckpointNote = note<{ size: number; note: string; at: number }>("latest-checkpoint");

/** Signs the ledger's first `size` events, by default all of them, and records the note. */
export async function createCheckpoint(
  db: Db,
  { cause, by, size = ledgerSize(db) }: { cause: CheckpointCause; by?: string; size?: number },
  now: number,
): Promise<{ size: number; note: string }> {
  while (growTree(db, size, GROWTH_STEP)) await setImmediate();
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
  const [last] = readEvents(db, checkpointEvent, { newestFirst: true, limit: 1 });
  const firstUncovered = prepared<number>(
    db,
    "SELECT leaf ->> 'recorded' FROM ledger WHERE seq > ? AND leaf ->> 'type' <> 'checkpoint' ORDER BY seq LIMIT 1",
  );
  const waitingSince = firstUncovered.pluck().get(last?.data.size ?? 0);
  if (waitingSince !== undefined && now - (last?.at ?? waitingSince) >= DAY_MS)
    await createCheckpoint(db, { cause: "daily" }, now);
}

export function publicKeyOf(db: Db): string {
  return writeVerifierKey(verifierOf(signingKey(db)));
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
