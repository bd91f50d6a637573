import type { Db } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { checkCommitments } from "@/lib/figures/canaries/check-commitments";
import { checkpointEvent, erasureEvent } from "@/lib/model/events/ledger";
import { rootHash } from "@/lib/model/proof/merkle";
import {
  isSignedBy,
  readCheckpoint,
  readVerifierKey,
  type SignedCheckpoint,
  type VerifierKey,
} from "@/lib/model/proof/signed-note";
import type { Problem, Results } from "@/lib/model/proof/verification";
import { changedWithin } from "@/lib/model/proof/verification";
import { eventsWithoutText } from "@/lib/store/ledger/replay";
import { subtreesOf } from "@/lib/store/ledger/tree";
import { ledgerSize, readEvents } from "@/lib/store/queries/events";
import { restoresOf } from "@/lib/store/queries/restores";

/** What the verifier brings from elsewhere. Without either, a ledger can only be checked against itself. */
export interface Trusted {
  key?: VerifierKey;
  checkpoint?: SignedCheckpoint;
}

/** Holds a replayed ledger against its own checkpoints, and against whatever is trusted. */
export function checkCheckpoints(
  replayed: Db,
  own: { key: VerifierKey; latest?: SignedCheckpoint },
  trusted: Trusted,
  results: Results,
): boolean {
  const recorded = readEvents(replayed, checkpointEvent).map(({ data, seq }) =>
    readCheckpoint(data.note, `Event ${seq}`),
  );
  const distinct = new Map([...recorded, ...(own.latest ? [own.latest] : [])].map((one) => [JSON.stringify(one), one]));
  const checkpoints = [...distinct.values()].sort((a, b) => a.size - b.size);
  const signedSize = checkpoints.at(-1)?.size ?? 0;
  const restores = restoresOf(replayed);
  // Each restore changes the key. Anyone can write a restore event, so a trusted key must have signed the last checkpoint.
  const signerOf = ({ size }: { size: number }): VerifierKey => {
    const next = restores.find(({ seq }) => seq > size);
    if (trusted.key && !(next && next.seq <= signedSize)) return trusted.key;
    return next?.data.previous_key ? readVerifierKey(next.data.previous_key, `Event ${next.seq}`) : own.key;
  };
  const key = signerOf({ size: signedSize });
  const across = restores.some(({ seq }) => seq <= signedSize) ? ", or before a restore by the key that it names" : "";

  const holds =
    checkpoints.length === 0 ||
    results.check(
      `The first ${counted(signedSize, "event")} match ${counted(checkpoints.length, "checkpoint")} signed by ${trusted.key ? "the key you gave" : key.name}${across}.`,
      firstBroken(replayed, checkpoints, signerOf),
    );
  if (trusted.key && checkpoints.length === 0) {
    results.fail({
      code: "bad_signature",
      message: "The key you gave signed nothing here: the ledger has no checkpoint.",
    });
  }
  for (const { seq, data } of restores) {
    const taken = new Date(data.taken).toISOString();
    results.skip(
      `What the original ledger held after event ${seq - 1}: this one was restored from a backup of ${taken}, and has signed with a new key since.`,
    );
  }
  if (!trusted.key)
    results.skip("Whose key it is: the key came with the ledger. Pass one that you got elsewhere, with --key.");
  const unsigned = ledgerSize(replayed) - signedSize;
  if (unsigned > 0) results.skip(`Against a signature: ${counted(unsigned, "event")} that no checkpoint covers yet.`);

  if (trusted.checkpoint) {
    const claim = `The ledger extends the checkpoint you gave, of ${counted(trusted.checkpoint.size, "event")}.`;
    results.check(claim, againstKept(replayed, trusted.checkpoint, signerOf(trusted.checkpoint)));
  } else {
    results.skip(
      "Whether the key's holder rebuilt the history and signed it again. Pass a checkpoint kept elsewhere, with --checkpoint.",
    );
  }
  return holds;
}

/** Text may be absent only where an erasure on the record covers it. `within` bounds the text that was promised. */
export function checkErasures(replayed: Db, results: Results, within = { start: -Infinity, end: Infinity }): void {
  const erasures = readEvents(replayed, erasureEvent);
  const listed = new Set(erasures.flatMap(({ data }) => data.events ?? []));

  const problems: Problem[] = [];
  let erased = 0;
  for (const { seq, at } of eventsWithoutText(replayed, within)) {
    const isCovered =
      listed.has(seq) || erasures.some((erasure) => seq < erasure.seq && at < (erasure.data.before ?? -Infinity));
    if (!isCovered) {
      problems.push({
        code: "text_removed",
        event: seq,
        message: `The text of event ${seq} was removed, with no erasure on the record.`,
      });
      break;
    }
    erased++;
  }
  results.check("No text was removed off the record.", problems);
  if (erased > 0) results.skip(`The text of ${counted(erased, "event")}, which was erased on the record.`);
}

/** A miss cannot be dropped, nor a catch invented, without breaking a commitment made beforehand. */
export function checkCanaries(replayed: Db, now: number, results: Results): void {
  const { revealed, pending, overdue, unmatched } = checkCommitments(replayed, now);
  if (revealed + pending + overdue.length === 0) return;
  const problem = (event: number, message: string): Problem => ({ code: "canary_commitment", event, message });
  results.check(
    `Each of ${counted(revealed, "revealed canary", "revealed canaries")} was committed to beforehand, and none is overdue.`,
    [
      ...unmatched.map((seq) => problem(seq, `The canary of event ${seq} matches no earlier commitment.`)),
      ...overdue.map(({ seq, missing }) =>
        problem(
          seq,
          `Event ${seq} committed to ${counted(missing, "canary", "canaries")} that should have been revealed by now.`,
        ),
      ),
    ],
  );
  if (pending > 0) results.skip(`${counted(pending, "canary", "canaries")} not yet revealed.`);
}

function firstBroken(
  replayed: Db,
  checkpoints: SignedCheckpoint[],
  signerOf: (checkpoint: SignedCheckpoint) => VerifierKey,
): Problem[] {
  let sound = 0;
  for (const checkpoint of checkpoints) {
    const which = `The checkpoint of ${counted(checkpoint.size, "event")}`;
    const key = signerOf(checkpoint);
    if (!isSignedBy(checkpoint, key))
      return [{ code: "bad_signature", message: `${which} is not signed by the key ${key.name}.` }];
    if (checkpoint.size > ledgerSize(replayed)) return [tailCut(replayed, which)];
    if (!givesRoot(replayed, checkpoint)) {
      return [
        changedWithin(
          sound + 1,
          checkpoint.size,
          `the checkpoint of ${counted(checkpoint.size, "event")} no longer fits`,
        ),
      ];
    }
    sound = checkpoint.size;
  }
  return [];
}

function againstKept(replayed: Db, kept: SignedCheckpoint, key: VerifierKey): Problem[] {
  const which = `The checkpoint you gave, of ${counted(kept.size, "event")},`;
  const restore = restoresOf(replayed).find(
    ({ seq, data }) => seq <= kept.size && data.previous_key?.startsWith(`${kept.origin}+`),
  );
  if (restore) {
    const message = `${which} is of the original ledger. This one was restored from a backup, and lacks what followed event ${restore.seq - 1} there.`;
    return [{ code: "tail_cut", event: restore.seq, message }];
  }
  if (kept.size > ledgerSize(replayed)) return [tailCut(replayed, which)];
  if (!givesRoot(replayed, kept)) {
    return [
      {
        code: "history_rewritten",
        message: `${which} does not match them: the history was rewritten, or this is another ledger.`,
      },
    ];
  }
  return isSignedBy(kept, key)
    ? []
    : [{ code: "bad_signature", message: `${which} is not signed by the key ${key.name}.` }];
}

function tailCut(replayed: Db, which: string): Problem {
  const size = ledgerSize(replayed);
  return {
    code: "tail_cut",
    event: size + 1,
    message: `${which} is longer than the ledger: the tail was cut after event ${size}.`,
  };
}

function givesRoot(replayed: Db, { size, root }: SignedCheckpoint): boolean {
  return rootHash(subtreesOf(replayed), size).toString("base64") === root;
}
