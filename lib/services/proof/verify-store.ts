import type { Db } from "@/db/connection";
import { inLongSnapshot } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { readCheckpoint, readVerifierKey } from "@/lib/model/proof/signed-note";
import { Results, type Verification } from "@/lib/model/proof/verification";
import { afterRetraction } from "@/lib/services/ingest/load/retracting";
import { compareProjections, compareTree } from "@/lib/store/ledger/compare-tables";
import { narrowChange } from "@/lib/store/ledger/narrow-change";
import { replay, withScratch } from "@/lib/store/ledger/replay";
import { type LedgerRow, ledgerPages } from "@/lib/store/queries/events";
import { isRetracting } from "@/lib/store/queries/retracting";
import type { Store } from "@/lib/store/store";
import { lastVerificationNote, latestCheckpointNote, publicKeyOf } from "./checkpoint";
import { checkCanaries, checkCheckpoints, checkErasures, type Trusted } from "./ledger-checks";

/**
 * Checks the leaves, the checkpoints and every table of facts. It holds one snapshot on the store's connection
 * throughout, so nothing else may use that connection meanwhile. Other connections may write.
 */
export async function verifyStore(
  { db, dir }: Pick<Store, "db" | "dir">,
  trusted: Trusted,
  now: number,
): Promise<Verification> {
  const key = readVerifierKey(publicKeyOf(db), "The store's key");
  const results = new Results();
  const check = async (replayed: Db) => {
    const { size, problem } = await replay(replayed, rowsOf(db));
    if (
      !results.check(
        `Each of ${counted(size, "event")} is in its place and matches its hashes.`,
        problem ? [problem] : [],
      )
    ) {
      results.skip("Checkpoints and figures, since the events themselves are damaged.");
      return size;
    }
    const latest = latestCheckpointNote.get(db);
    results.check("The stored Merkle tree matches the events.", compareTree(db, replayed));
    checkCheckpoints(replayed, { key, latest: latest && readCheckpoint(latest.note, "The store") }, trusted, results);
    results.restate((problems) => narrowChange(db, replayed, problems));
    checkErasures(replayed, results);
    checkCanaries(replayed, now, results);
    results.check("Every table of facts and every rollup is what the events give.", compareProjections(db, replayed));
    results.skip(
      "The search index, the list of imports and refused rows. No figure rests on them; a bundle has every event.",
    );
    return size;
  };
  let size: number | undefined;
  // Half way through a retraction, the tables rightly differ from the ledger.
  while (size === undefined) {
    await afterRetraction(db);
    size = await inLongSnapshot(db, async () => (isRetracting(db) ? undefined : withScratch(dir, check)));
  }

  const verification = results.done(size);
  // A mistyped key or another ledger's checkpoint is no reason to alert the owner, but a rewritten history is.
  const isOwnCheckpoint = !trusted.checkpoint || trusted.checkpoint.origin === key.name;
  if (!trusted.key && isOwnCheckpoint) lastVerificationNote.set(db, { ...verification, at: now });
  return verification;
}

function* rowsOf(db: Db): Generator<LedgerRow> {
  for (const page of ledgerPages(db)) yield* page;
}
