import { type Guard, guardsOn, type JudgedContent, verdictsOnDraft } from "@/lib/figures/gate/guards";
import { keyEvent } from "@/lib/model/access";
import { type Verdict, verdictEvent } from "@/lib/model/events/verdicts";
import { asJudged } from "@/lib/services/gate/stand-in";
import type { DraftFacts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { isFromBackup } from "@/lib/store/queries/restores";
import type { Store } from "@/lib/store/store";
import { type Repeats, repeatsOf } from "./repeats";

const MOST_VERDICTS = 20;

export interface CheckersVerdict {
  at: string;
  maker: string;
  checker: string;
  verdict: Verdict;
  reason?: string;
  about: JudgedContent;
}

/** What the owner is told of a draft, beside its message. */
export interface DraftContext {
  /** The pipeline's own id for it. */
  proposal?: string;
  /** The latest, newest first. */
  verdicts: CheckersVerdict[];
  guards: Guard[];
  /** The key that proposed it has been revoked since. */
  key_revoked: boolean;
  repeats: Repeats;
}

/** The card, the owner's API and the approval all ask this, so that they cannot disagree about a draft. */
export function draftContext(store: Store, draft: DraftFacts): DraftContext {
  const { db } = store;
  const judged = asJudged(db, draft);
  const verdicts = verdictsOnDraft(db, judged);
  return {
    proposal: draft.pipeline_proposal,
    verdicts: verdicts
      .slice(-MOST_VERDICTS)
      .reverse()
      .map(({ seq, at, maker, checker, outcome, about }) => ({
        at: new Date(at).toISOString(),
        maker,
        checker,
        verdict: outcome,
        reason: readEvents(db, verdictEvent, { seq })[0]?.text?.reason,
        about,
      })),
    guards: guardsOn(db, store.config(), judged, verdicts),
    key_revoked: readEvents(db, keyEvent, { afterSeq: draft.arrived }).some(
      ({ data }) => data.name === draft.actor && data.outcome === "revoked",
    ),
    repeats: repeatsOf(db, draft),
  };
}

/** The guards that have not approved, and so need an override. */
export function unmetGuards({ guards }: DraftContext): Guard[] {
  return guards.filter(({ ruling }) => ruling !== "approved");
}

export function guardSentence({ checker, ruling }: Guard): string {
  return `${checker} ${RULINGS[ruling]}.`;
}

const RULINGS: Record<Guard["ruling"], string> = {
  approved: "approved this exact message",
  disagreed: "turned this message down",
  undecided: "has not reached a decision on this message",
  missing: "has not approved this exact message",
};

/** A draft as the owner's API lists it. */
export function listedDraft(store: Store, draft: DraftFacts) {
  const { proposal, seq, text_seq, at, actor, action_class, content_hash } = draft;
  return {
    id: proposal,
    at: new Date(at).toISOString(),
    actor,
    action_class,
    content_hash,
    edited: text_seq !== seq || undefined,
    restored: isFromBackup(store.db, draft.arrived) || undefined,
    ...draftContext(store, draft),
  };
}
