import { type Db, query } from "@/db/connection";
import { pooledPairs } from "@/lib/figures/pairs/pooling";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { INBOX_CHECKER } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import type { Leaf } from "@/lib/model/events/leaf";
import { isDisagreement, type Verdict, type VerdictData } from "@/lib/model/events/verdicts";
import { type Ruling, seatOf, standingRuling } from "@/lib/model/panel-votes";
import type { DraftFacts } from "@/lib/store/queries/drafts";
import { proposalKey } from "@/lib/store/queries/events";

/** `original` is the text before the owner's edit. An `unnamed` verdict has the draft's proposal and no content hash. */
export type JudgedContent = "this" | "original" | "other" | "unnamed";

/** What a message's verdicts are found by. */
export type Judged = Pick<DraftFacts, "proposal" | "pipeline_proposal" | "actor" | "content_hash" | "proposed_hash">;

/** A message under a standing approval has no draft, so its verdicts are found by its content alone. */
export function undrafted(actor: string, content_hash: string): Judged {
  return { proposal: "", actor, content_hash, proposed_hash: content_hash };
}

export interface DraftVerdict {
  seq: number;
  at: number;
  maker: string;
  checker: string;
  outcome: Verdict;
  about: JudgedContent;
}

/** A checker or panel that guards the built-in gate, and where it stands on one draft. */
export interface Guard {
  maker: string;
  checker: string;
  /** `missing` where it has given no verdict on this content. */
  ruling: Ruling | "missing";
  /** The event number of each no that it, or one of its seats, has given this content. */
  objections: number[];
}

/** The checkers' standing verdicts on a draft's proposal or content, oldest first. The owner's own are left out. */
export function verdictsOnDraft(db: Db, draft: Judged): DraftVerdict[] {
  const ids = [draft.proposal, draft.pipeline_proposal ?? draft.proposal];
  const leaves = query<string>(
    db,
    `SELECT leaf FROM ledger WHERE seq IN (
       SELECT seq FROM events INDEXED BY events_by_proposal
       WHERE proposal_key IN (?, ?) AND proposal IN (?, ?) AND type = 'verdict' AND NOT retracted
       UNION SELECT seq FROM events INDEXED BY events_by_content
       WHERE content_hash IN (?, ?) AND type = 'verdict' AND NOT retracted)`,
  )
    .pluck()
    .all(...ids.map(proposalKey), ...ids, draft.content_hash, draft.proposed_hash)
    .map((leaf): Leaf<VerdictData> => JSON.parse(leaf));
  return leaves
    .filter(({ data }) => data.checker !== INBOX_CHECKER)
    .map(({ seq, at, recorded, data }) => ({
      seq,
      // A yes that is dated ahead must not outlast a no that comes after it.
      at: Math.min(at, recorded),
      maker: data.maker,
      checker: data.checker,
      outcome: data.verdict,
      about: judgedContent(data, draft),
    }))
    .sort((a, b) => a.at - b.at || a.seq - b.seq);
}

function judgedContent(verdict: VerdictData, draft: Judged): JudgedContent {
  const hash = verdict.reviewed_hash ?? verdict.content_hash;
  if (hash === draft.content_hash) return "this";
  if (hash === draft.proposed_hash) return "original";
  // A hash that Dissent made from a verdict's free text says nothing of a message's hash.
  return hash === undefined || (verdict.content_hash_derived && !verdict.reviewed_hash) ? "unnamed" : "other";
}

/** The raw names of a draft's maker: its key's, and any under which its exact content was judged. */
export function makersOf({ actor }: Judged, verdicts: readonly DraftVerdict[]): string[] {
  return [actor, ...verdicts.flatMap(({ maker, about }) => (about === "this" || about === "original" ? maker : []))];
}

/** Each guard's latest word on a draft, supposing that the owner approves it. */
export function guardsOn(db: Db, config: Config, draft: Judged, verdicts = verdictsOnDraft(db, draft)): Guard[] {
  const partyFor = partyNamer(config);
  const makers = new Set(makersOf(draft, verdicts).map(partyFor));
  // A yes must name the content. A no need only name the proposal.
  const binding = verdicts.filter(
    ({ about, outcome }) => about === "this" || (about === "unnamed" && isDisagreement(outcome)),
  );
  return pooledPairs(db, config)
    .filter(({ maker, settings }) => settings.guards === BUILT_IN_GATE && makers.has(maker))
    .filter(({ checker }) => checker !== partyFor(INBOX_CHECKER))
    .map(({ maker, checker, panel = { seats: [checker], needs: 1 } }) => {
      const votes = [...binding, { ...ownersYes(maker, 0), seq: 0 }].flatMap((verdict) => {
        const seat = partyFor(verdict.maker) === maker && seatOf(panel, verdict.checker, partyFor(verdict.checker));
        return seat ? { ...verdict, seat } : [];
      });
      const objections = votes.flatMap((vote) => (isDisagreement(vote.outcome) ? vote.seq : []));
      return { maker, checker, ruling: standingRuling(panel, votes) ?? "missing", objections };
    });
}

/** An approval is the owner's yes, even where their one verdict on the draft is the `revise` of an edit. */
export function ownersYes(maker: string, at: number) {
  return { maker, checker: INBOX_CHECKER, outcome: "approve", at };
}
