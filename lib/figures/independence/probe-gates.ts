import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { groupBy, pushTo } from "@/lib/base/collections";
import type { Judged } from "@/lib/figures/gate/guards";
import { makersOf, ownersYes, undrafted, verdictsOnDraft } from "@/lib/figures/gate/guards";
import type { PooledPair } from "@/lib/figures/pairs/pooling";
import { partyNamer, partyOf } from "@/lib/model/config/pairs";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { type Seats, seatOf, standingRuling } from "@/lib/model/panel-votes";
import { draftFacts, overrideOfToken } from "@/lib/store/queries/drafts";
import { idsOf } from "@/lib/store/queries/streams";
import { type Probe, probeOf } from "./caps";
import type { ProbeScope } from "./probe-verdicts";

const GATE_CAPS = ["checker_skipped", "failed_open", "rejection_overridden", "rejection_ignored"] as const;
type GateCap = (typeof GATE_CAPS)[number];

/** Something that a gate let through, with every verdict on it, earlier or later. */
interface Passage {
  seq: number;
  at: number;
  proposal: string | null;
  contentHash: string | null;
  actor: string | null;
  overrideBy: string | null;
  /** For a draft of the built-in gate: whose work it is, and the checkers that its approval overrode. */
  draft?: { makers: string[]; overrode: string[] };
  verdicts: { at: number; outcome: string; maker: string; checker: string }[];
}

interface Tally {
  pair: PooledPair;
  checked: number;
  missing: string;
  found: Map<GateCap, number[]>;
  /** Whether the pair's verdicts carry a field, remembered once asked. */
  carries: { proposal?: boolean; content_hash?: boolean };
}

/** Holds what each guarded gate allowed against the verdicts of the checkers that guard it. Each gate is read once. */
export function probeGates(scope: ProbeScope, pairs: readonly PooledPair[]): (pair: PooledPair) => Probe[] {
  const partyFor = partyNamer(scope.config);
  const tallies = new Map<PooledPair, Tally>();
  const gatesWithStrangers = new Set<string | undefined>();
  for (const [gate, guarding] of groupBy(pairs, ({ settings }) => settings.guards)) {
    if (gate === undefined) continue;
    const missing = `gate events from ${gate} with actor and proposal`;
    for (const pair of guarding) tallies.set(pair, { pair, checked: 0, missing, found: new Map(), carries: {} });
    const byMaker = groupBy(
      guarding.flatMap((pair) => tallies.get(pair) ?? []),
      ({ pair }) => pair.maker,
    );
    for (const passage of passages(scope, gate)) {
      const names = passage.draft?.makers ?? [passage.actor ?? [], passage.verdicts.map(({ maker }) => maker)].flat();
      if (names.length === 0) gatesWithStrangers.add(gate);
      for (const maker of new Set(names.map(partyFor))) {
        for (const tally of byMaker.get(maker) ?? []) judge(scope, passage, tally, partyFor);
      }
    }
  }
  const guardingSeats = new Set(
    Object.values(scope.config.panels).flatMap(({ seats, guards }) => (guards ? seats.map(partyFor) : [])),
  );
  return (pair) => {
    // The gate answers to the panel, so an outvoted seat is no violation.
    if (!tallies.has(pair) && guardingSeats.has(pair.checker)) return [];
    const { checked = 0, missing = "guards in the config", found } = tallies.get(pair) ?? {};
    return GATE_CAPS.map((kind) => {
      const seqs = found?.get(kind) ?? [];
      // The gate allowed something with no verdict and no actor. It may have been this maker's, so the check cannot pass.
      const isBlind = kind === "checker_skipped" && seqs.length === 0 && gatesWithStrangers.has(pair.settings.guards);
      return isBlind ? probeOf(kind, 0, "actor", []) : probeOf(kind, checked, missing, seqs);
    });
  };
}

function judge(scope: ProbeScope, passage: Passage, tally: Tally, partyFor: (raw: string) => string): void {
  const { pair } = tally;
  if (passage.draft?.overrode.includes(pair.checker)) {
    tally.checked++;
    pushTo(tally.found, "rejection_overridden", passage.seq);
    return;
  }
  const panel: Seats = pair.panel ?? { seats: [pair.checker], needs: 1 };
  const votes = passage.verdicts.flatMap((verdict) => {
    const seat = partyFor(verdict.maker) === pair.maker && seatOf(panel, verdict.checker, partyFor(verdict.checker));
    return seat ? { ...verdict, seat } : [];
  });
  if (votes.length === 0) {
    // Two makers can send the same content. Without a proposal to say whose this is, the actor does.
    if (passage.actor !== null && passage.proposal === null && partyFor(passage.actor) !== pair.maker) return;
    if (!couldJoin(scope, passage, tally)) return;
  }
  tally.checked++;

  const earlier = votes.filter(({ at }) => at <= passage.at);
  const ruling = standingRuling(panel, earlier);
  if (ruling === undefined) pushTo(tally.found, "checker_skipped", passage.seq);
  if (ruling === "undecided") pushTo(tally.found, "failed_open", passage.seq);
  if (ruling !== "disagreed") return;
  const { overrideBy: by, actor } = passage;
  // In a pool of people, another member is someone else. In a pool of one agent's runs, it is not.
  const isPoolOfPeople = partyOf(scope.config, pair.maker)?.kind === "human";
  const isByMaker = (name: string) =>
    [actor, pair.maker, ...votes.map(({ maker }) => maker)].includes(name) ||
    (!isPoolOfPeople && partyFor(name) === pair.maker);
  pushTo(tally.found, by && !isByMaker(by) ? "rejection_overridden" : "rejection_ignored", passage.seq);
}

/** Where the checker's log has no field in common with the gate's, finding no verdict shows nothing. */
function couldJoin({ db, start, end }: ProbeScope, passage: Passage, tally: Tally): boolean {
  const ids = idsOf(tally.pair.panel?.streams ?? tally.pair.streams);
  const hasVerdict = (condition: string) =>
    query(
      db,
      `SELECT 1 FROM events INDEXED BY events_by_stream
       WHERE stream IN (SELECT value FROM json_each(?)) AND at >= ? AND at < ? AND marks > 0 AND ${condition}`,
    ).get(ids, start, end) !== undefined;
  const carries = (field: keyof Tally["carries"]) => {
    // A checker that gave no verdict at all was skipped, whatever its log would have held.
    tally.carries[field] ??= hasVerdict(`${field} IS NOT NULL`) || !hasVerdict("TRUE");
    if (!tally.carries[field]) tally.missing = `${field} on the verdicts`;
    return tally.carries[field];
  };
  return (
    (passage.proposal !== null && carries("proposal")) || (passage.contentHash !== null && carries("content_hash"))
  );
}

function* passages({ db, start, end }: ProbeScope, gate: string): Generator<Passage> {
  const rows = query<Omit<Passage, "verdicts"> & { verdicts: string; tokenId: string | null; external: number }>(
    db,
    PASSAGES,
  ).iterate(gate, start, end);
  for (const { tokenId, external, ...row } of rows) {
    const isBuiltIn = gate === BUILT_IN_GATE;
    // The built-in gate holds no message to the owner for anyone's approval.
    if (isBuiltIn && !external) continue;
    const draft = isBuiltIn ? judgedOf(db, row) : undefined;
    yield draft ? { ...row, ...ofDraft(db, draft, tokenId, row.at) } : { ...row, verdicts: JSON.parse(row.verdicts) };
  }
}

function judgedOf(db: Db, { proposal, actor, contentHash }: Omit<Passage, "verdicts">): Judged | undefined {
  return proposal === null ? undrafted(actor ?? "", contentHash ?? "") : draftFacts(db, proposal);
}

/** A draft is its agent's work, whoever pressed Send, and is held to the verdicts that its approval was. */
function ofDraft(db: Db, draft: Judged, tokenId: string | null, at: number) {
  const all = verdictsOnDraft(db, draft);
  const makers = makersOf(draft, all);
  const override = tokenId === null ? undefined : overrideOfToken(db, tokenId);
  const verdicts = all.filter(({ about }) => about === "this" || about === "unnamed");
  return {
    actor: draft.actor,
    draft: { makers, overrode: override?.data.checkers ?? [] },
    verdicts: [...verdicts, ...makers.map((maker) => ownersYes(maker, at))],
  };
}

/** A verdict joins by proposal where both sides name one, and otherwise by content. */
const PASSAGES = `SELECT g.seq, g.at, g.proposal, g.content_hash AS contentHash,
    l.leaf ->> '$.data.actor' AS actor, l.leaf ->> '$.data.override_by' AS overrideBy,
    g.token_id AS tokenId, l.leaf ->> '$.data.external' AS external,
    (SELECT json_group_array(json_object('at', v.at, 'outcome', v.outcome, 'maker', s.maker, 'checker', s.checker))
     FROM (
       SELECT type, retracted, at, outcome, stream FROM events INDEXED BY events_by_proposal
       WHERE proposal_key = g.proposal_key AND proposal = g.proposal
       UNION ALL
       SELECT type, retracted, at, outcome, stream FROM events INDEXED BY events_by_content
       WHERE content_hash = g.content_hash AND (proposal IS NULL OR g.proposal IS NULL)
     ) v CROSS JOIN streams s ON s.id = v.stream WHERE v.type = 'verdict' AND NOT v.retracted) AS verdicts
  FROM events g INDEXED BY events_by_gate CROSS JOIN ledger l ON l.seq = g.seq
  WHERE g.gate = ? AND g.at >= ? AND g.at < ? AND g.type = 'gate' AND g.outcome = 'allow' AND NOT g.retracted
    AND l.leaf ->> '$.data.dry_run' IS NOT TRUE
  ORDER BY g.at, g.seq`;
