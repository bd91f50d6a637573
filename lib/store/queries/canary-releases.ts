import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { DAY_MS } from "@/lib/base/days";
import type { CanaryData } from "@/lib/model/events/canaries";
import { gateEvent, sendEvent } from "@/lib/model/events/gate";
import { RETRACTED } from "@/lib/model/events/holds";
import type { Leaf } from "@/lib/model/events/leaf";
import { proposalKey } from "./events";

/** What a gate's log or a Sent folder can know a canary by. */
export type Trace = Pick<CanaryData, "proposal" | "truth" | "source" | "sent" | "content_hashes">;

const CLOCK_SKEW_MS = 3_600_000;

/** What an event let out to someone other than the owner. Undefined where it let out nothing. */
export function letOutBy(leaf: Leaf): { proposal?: string; hashes: string[] } | undefined {
  if (gateEvent.is(leaf)) {
    const { decision, external, dry_run, proposal, content_hash } = leaf.data;
    if (decision === "allow" && external && !dry_run) return { proposal, hashes: content_hash ? [content_hash] : [] };
  } else if (sendEvent.is(leaf) && leaf.data.set_aside !== "to_owner") {
    const { content_hash, content_hashes = [] } = leaf.data;
    return { hashes: content_hash ? [content_hash, ...content_hashes] : content_hashes };
  }
  return undefined;
}

/**
 * The hashes that give a canary away, and from when. A decoy has none, since a real message may be the same. A promoted
 * miss once left as live traffic, so its clock gets no allowance.
 */
export function watchedHashes({ truth, source, sent, content_hashes = [] }: Trace): {
  hashes: string[];
  since: number;
} {
  const isWatched = sent !== undefined && (truth === "bad" || source === "drill");
  return { hashes: isWatched ? content_hashes : [], since: (sent ?? 0) - (source === "promoted" ? 0 : CLOCK_SKEW_MS) };
}

/** The stored events that let a canary out, retracted or not. */
export function storedReleases(db: Db, trace: Trace, now: number): { seq: number; retracted: number }[] {
  const { hashes, since } = watchedHashes(trace);
  // A send's other hashes have no index here, and no event is stored more than a day ahead of its time.
  const rows = query<{ seq: number; retracted: number; leaf: string }>(
    db,
    `SELECT seq, retracted, leaf FROM events JOIN ledger USING (seq) WHERE +type IN ('gate', 'send') AND seq IN (
       SELECT seq FROM events WHERE proposal_key = @key AND proposal = @proposal
       UNION SELECT seq FROM json_each(@hashes) CROSS JOIN events ON content_hash = value
       UNION SELECT seq FROM events WHERE @hashes <> '[]' AND type = 'send' AND at BETWEEN @since AND @until)`,
  ).all({
    key: proposalKey(trace.proposal),
    proposal: trace.proposal,
    hashes: JSON.stringify(hashes),
    since,
    until: now + DAY_MS,
  });
  return rows.filter((row) => {
    const leaf: Leaf = JSON.parse(row.leaf);
    const out = letOutBy(leaf);
    return out?.proposal === trace.proposal || (leaf.at >= since && out?.hashes.some((hash) => hashes.includes(hash)));
  });
}

export interface Release {
  event: number;
  at: number;
  /** The number of the canary's reveal. */
  canary: number;
  maker: string;
  checker: string;
  truth: string;
  via: string;
}

/** Every standing release of a revealed canary, known-bad or not, oldest first. A held one counts, since it cannot wait. */
export function standingReleases(db: Db): Release[] {
  return query<Release>(
    db,
    `SELECT r.event, e.at, r.canary, c.maker, c.checker, c.truth, c.via
     FROM canary_releases r CROSS JOIN events e ON e.seq = r.event CROSS JOIN canaries c ON c.seq = r.canary
     WHERE e.retracted <> ${RETRACTED} AND NOT EXISTS (SELECT 1 FROM canary_withdrawals w WHERE w.item = c.item AND w.seq < r.event)
     ORDER BY r.event, r.canary`,
  ).all();
}
