import { type Db, prepared } from "@/db/connection";
import type { Leaf } from "@/lib/model/events/leaf";
import { isDisagreement, verdictEvent } from "@/lib/model/events/verdicts";
import type { Projection } from "./projection";

/** Keeps the approvals of content that was also turned down, so that a report need not look at every approval. */
export const disputesProjection: Projection = {
  tables: ["disputed_content", "disputed_approvals"],

  add(db, leaves) {
    const verdicts = hashedVerdicts(leaves);
    for (const { seq, hash, verdict } of verdicts) {
      if (!isDisagreement(verdict)) continue;
      if (!isDisputed(db, hash)) prepared(db, ADD_APPROVALS_OF_CONTENT).run(hash);
      prepared(db, ADD_DISAGREEMENT).run(seq);
    }
    for (const { seq, hash, verdict } of verdicts) {
      if (verdict === "approve" && isDisputed(db, hash)) prepared(db, ADD_APPROVAL).run(seq);
    }
  },

  retract(db, leaves) {
    for (const { seq, hash, verdict } of hashedVerdicts(leaves)) {
      if (verdict === "approve") prepared(db, DROP_APPROVAL).run(seq);
      if (!isDisagreement(verdict)) continue;
      prepared(db, DROP_DISAGREEMENT).run(seq);
      if (!isDisputed(db, hash)) prepared(db, DROP_APPROVALS_OF_CONTENT).run(hash);
    }
  },
};

function hashedVerdicts(leaves: readonly Leaf[]) {
  return leaves.flatMap((leaf) =>
    verdictEvent.is(leaf) && leaf.data.content_hash
      ? { seq: leaf.seq, hash: leaf.data.content_hash, verdict: leaf.data.verdict }
      : [],
  );
}

function isDisputed(db: Db, hash: string): boolean {
  return prepared(db, "SELECT 1 FROM disputed_content WHERE content_hash = ?").get(hash) !== undefined;
}

const DISAGREEMENT = "SELECT content_hash, stream, at, seq FROM events WHERE seq = ?";
const ADD_DISAGREEMENT = `INSERT INTO disputed_content ${DISAGREEMENT}`;
const DROP_DISAGREEMENT = `DELETE FROM disputed_content WHERE (content_hash, stream, at, seq) = (${DISAGREEMENT})`;

const APPROVAL = "SELECT stream, at, seq FROM events WHERE seq = ?";
const ADD_APPROVAL = `INSERT OR IGNORE INTO disputed_approvals ${APPROVAL}`;
const DROP_APPROVAL = `DELETE FROM disputed_approvals WHERE (stream, at, seq) = (${APPROVAL})`;

const APPROVALS_OF_CONTENT = `SELECT stream, at, seq FROM events INDEXED BY events_by_content
  WHERE content_hash = ? AND type = 'verdict' AND outcome = 'approve' AND NOT retracted`;
const ADD_APPROVALS_OF_CONTENT = `INSERT OR IGNORE INTO disputed_approvals ${APPROVALS_OF_CONTENT}`;
const DROP_APPROVALS_OF_CONTENT = `DELETE FROM disputed_approvals WHERE (stream, at, seq) IN (${APPROVALS_OF_CONTENT})`;
