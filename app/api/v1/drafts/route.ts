import { route } from "@/app/_server/route";
import type { Db } from "@/db/connection";
import { MAX_MESSAGE_BYTES } from "@/lib/model/message/message";
import { draftReceipt, draftRequest } from "@/lib/services/gate/api";
import { submitDraft } from "@/lib/services/gate/drafts";
import { listOwnDrafts } from "@/lib/services/gate/own-drafts";
import { waitingDrafts } from "@/lib/store/queries/drafts";
import { isFromBackup } from "@/lib/store/queries/restores";

export const POST = route(
  {
    summary: "Propose a message for the owner's approval",
    roles: ["agent"],
    body: draftRequest,
    maxBodyBytes: MAX_MESSAGE_BYTES,
    response: draftReceipt,
  },
  ({ store, body, caller, now }) => submitDraft(store, body, caller, now),
);

export const GET = route(
  {
    summary: "The drafts that are waiting, oldest first. An agent gets its own, with the latest that were closed.",
    roles: ["auditor", "agent"],
  },
  ({ store: { db }, caller, now }) => ({
    drafts: caller.role === "agent" ? listOwnDrafts(db, caller, now) : everyWaiting(db),
  }),
);

function everyWaiting(db: Db) {
  return waitingDrafts(db).map(({ seq, proposal, at, actor, action_class, content_hash }) => ({
    id: proposal,
    at: new Date(at).toISOString(),
    actor,
    action_class,
    content_hash,
    restored: isFromBackup(db, seq) || undefined,
  }));
}
