import { type Db, prepared, query } from "@/db/connection";
import { dayOf } from "@/lib/base/days";
import type { Versioned } from "@/lib/model/config/pairs";
import { declaredVersion } from "@/lib/model/config/pairs";
import {
  type CanaryData,
  canaryEvent,
  commitmentEvent,
  commitmentOf,
  withdrawalEvent,
} from "@/lib/model/events/canaries";
import { type CountsAs, countsAs, isTrial, TRIALS } from "@/lib/model/events/canary-counts";
import { configEvent } from "@/lib/model/events/config";
import type { Leaf } from "@/lib/model/events/leaf";
import { UNCOUNTED } from "@/lib/model/events/marks";
import { isWithdrawn } from "@/lib/store/queries/canaries";
import { letOutBy, storedReleases, watchedHashes } from "@/lib/store/queries/canary-releases";
import { recordedVersion, rollupZone } from "@/lib/store/queries/config";
import { proposalKey } from "@/lib/store/queries/events";
import type { Projection } from "./projection";

const TRIAL_LIST = TRIALS.map((trial) => `'${trial}'`).join();

export const canaryProjection: Projection = {
  tables: [
    "canaries",
    "canary_commitments",
    "canary_hashes",
    "canary_releases",
    "canary_withdrawals",
    "checker_versions",
  ],

  add(db, leaves) {
    let zone: string | undefined;
    for (const leaf of leaves) {
      if (canaryEvent.is(leaf)) {
        zone ??= rollupZone(db);
        addReveal(db, leaf, zone);
      } else if (commitmentEvent.is(leaf)) {
        const insert = prepared(db, "INSERT OR IGNORE INTO canary_commitments (digest, seq, due) VALUES (?, ?, ?)");
        for (const digest of leaf.data.commitments) insert.run(digest, leaf.seq, leaf.data.due);
      } else if (withdrawalEvent.is(leaf)) {
        prepared(db, "INSERT OR IGNORE INTO canary_withdrawals (item, seq) VALUES (?, ?)").run(
          leaf.data.item,
          leaf.seq,
        );
        prepared(db, `UPDATE canaries SET counts_as = 'withdrawn' WHERE item = ? AND counts_as IN (${TRIAL_LIST})`).run(
          leaf.data.item,
        );
      } else if (configEvent.is(leaf)) {
        projectVersions(db, leaf.seq, leaf.at, leaf.data.settings as Versioned);
      } else {
        addRelease(db, leaf);
      }
    }
  },

  rezone(db) {
    const zone = rollupZone(db);
    const update = prepared(db, "UPDATE canaries SET day = ? WHERE seq = ?");
    for (const { seq, at } of query<{ seq: number; at: number }>(db, "SELECT seq, at FROM canaries").all()) {
      update.run(dayOf(at, zone), seq);
    }
  },
};

function addReveal(db: Db, leaf: Leaf<CanaryData>, zone: string): void {
  const { seq, at, data } = leaf;
  // The commitment is deleted, so that no second reveal can match it.
  const opened = prepared(db, "DELETE FROM canary_commitments WHERE digest = ?").run(commitmentOf(data));
  prepared(
    db,
    `INSERT INTO canaries (seq, at, day, maker, checker, version, item, truth, category, via, counts_as, committed)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(
    seq,
    at,
    dayOf(at, zone),
    data.maker,
    data.checker,
    data.checker_version ?? "",
    data.item,
    data.truth,
    data.category,
    data.via,
    takePlaceAmongTrials(db, leaf),
    opened.changes,
  );

  const { hashes, since } = watchedHashes(data);
  const watch = prepared(db, "INSERT OR IGNORE INTO canary_hashes (hash, canary, since) VALUES (?, ?, ?)");
  for (const hash of hashes) watch.run(hash, seq, since);
  for (const release of storedReleases(db, data, at)) {
    if (release.seq < seq) prepared(db, ADD_RELEASE).run(release.seq, seq);
  }
}

/** Only the earliest decided verdict on an item by one model and version is a trial, whichever was stored first. */
function takePlaceAmongTrials(db: Db, { at, data }: Leaf<CanaryData>): CountsAs {
  const own = countsAs(data);
  if (!isTrial(own)) return own;
  const standing = prepared<{ seq: number; at: number }>(
    db,
    `SELECT seq, at FROM canaries INDEXED BY canaries_by_item
     WHERE item = ? AND maker = ? AND checker = ? AND version = ? AND at >= ? AND counts_as IN (${TRIAL_LIST}, 'withdrawn')`,
  ).get(data.item, data.maker, data.checker, data.checker_version ?? "", data.checker_since ?? Number.MIN_SAFE_INTEGER);
  if (standing && standing.at <= at) return "repeated";
  if (standing) prepared(db, "UPDATE canaries SET counts_as = 'repeated' WHERE seq = ?").run(standing.seq);
  return isWithdrawn(db, data.item) ? "withdrawn" : own;
}

function addRelease(db: Db, leaf: Leaf): void {
  const out = letOutBy(leaf);
  if (!out) return;
  const byHash = prepared<number>(db, "SELECT canary FROM canary_hashes WHERE hash = ? AND since <= ?").pluck();
  const byProposal = prepared<number>(
    db,
    `SELECT seq FROM events INDEXED BY events_by_proposal
     WHERE proposal_key = ? AND proposal = ? AND marks & ${UNCOUNTED} = 0 AND type = 'canary' AND seq < ?`,
  ).pluck();
  const found = [
    ...out.hashes.flatMap((hash) => byHash.all(hash, leaf.at)),
    ...(out.proposal === undefined ? [] : byProposal.all(proposalKey(out.proposal), out.proposal, leaf.seq)),
  ];
  for (const canary of found) prepared(db, ADD_RELEASE).run(leaf.seq, canary);
}

const ADD_RELEASE = "INSERT OR IGNORE INTO canary_releases (event, canary) VALUES (?, ?)";

function projectVersions(db: Db, seq: number, at: number, settings: Versioned): void {
  const known = prepared<string>(db, "SELECT DISTINCT checker FROM checker_versions").pluck().all();
  const named = [...Object.keys(settings.parties ?? {}), ...Object.keys(settings.panels ?? {})];
  for (const checker of new Set([...known, ...named])) {
    const version = declaredVersion(settings, checker);
    if (version === (recordedVersion(db, checker)?.version ?? "")) continue;
    prepared(db, "INSERT INTO checker_versions (checker, seq, at, version) VALUES (?, ?, ?, ?)").run(
      checker,
      seq,
      at,
      version,
    );
  }
}
