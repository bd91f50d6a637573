import { inTransaction } from "@/db/connection";
import { messageOf } from "@/lib/base/errors";
import type { Caller } from "@/lib/model/access";
import { contentHashes } from "@/lib/model/canary/content";
import { partyNamer } from "@/lib/model/config/pairs";
import { INBOX_CHECKER } from "@/lib/model/events/drafts";
import { attachmentDigest } from "@/lib/model/message/message";
import type { DraftReceipt, DraftRequest } from "@/lib/services/gate/api";
import { submitDraft } from "@/lib/services/gate/drafts";
import type { NewDraft, StandIn } from "@/lib/services/gate/stand-in";
import { wasContentShown } from "@/lib/store/queries/drafts";
import type { Store } from "@/lib/store/store";
import { planted, plantedFor } from "@/lib/store/work/planted";
import { mutateDraft } from "./library/draft-mutators";
import { unguessable } from "./planting/plant";
import { canarySettingsOf } from "./planting/route";
import { mutatorsOf } from "./planting/stock";
import { mayGo } from "./schedule";
import { markSent } from "./send";

/**
 * Takes an agent's draft. If a canary is due, the owner gets a copy with one fault in it first. This is the one moment at
 * which the owner cannot have seen the draft.
 */
export function proposeDraft(store: Store, request: DraftRequest, caller: Caller, now: number): DraftReceipt {
  return submitDraft(store, request, caller, now, (draft) => {
    // An owner who proposes a draft has read it.
    if (caller.role !== "agent" || store.configProblem()) return undefined;
    try {
      return inTransaction(store.db, () => plantCopy(store, draft, now));
    } catch (error) {
      console.error(`No draft was planted, and the real one goes ahead: ${messageOf(error)}`);
      return undefined;
    }
  });
}

function plantCopy(store: Store, { data, text }: NewDraft, now: number): StandIn | undefined {
  const { db } = store;
  const config = store.config();
  const partyFor = partyNamer(config);
  const pair = { maker: partyFor(data.actor), checker: partyFor(INBOX_CHECKER) };
  const due = plantedFor(db, pair).filter(({ blank, sendAt, sendBy }) => blank && sendAt <= now && now <= sendBy);
  if (due.length === 0 || wasContentShown(db, data.content_hash)) return undefined;

  const copies = new Map<string, ReturnType<typeof mutateDraft>>(
    mutatorsOf(canarySettingsOf(config, pair)).map((fault) => [fault, mutateDraft(fault, text, unguessable())]),
  );
  const fitting = due.filter(({ category }) => copies.get(category));
  const [blank] = mayGo(store, config, fitting, now);
  const copy = blank && copies.get(blank.category);
  const sent = copy && markSent(db, config, blank.proposal, now);
  if (!sent) return undefined;

  const { note: _note, ...message } = copy.text;
  // The draft's own event holds the attachments.
  const attachments = message.attachments?.map((file) => ({ name: file.name, sha256: attachmentDigest(file) }));
  const content = { action_class: data.action_class, ...message, attachments };
  const filled = { content, hashes: contentHashes(content), defect: copy.defect, made_from: data.proposal };
  planted.put(db, sent.proposal, { ...sent, ...filled, blank: undefined });
  return { id: sent.proposal, text: copy.text };
}
