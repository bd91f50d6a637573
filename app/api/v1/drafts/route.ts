import { route } from "@/app/_server/route";
import { actionSchema, MAX_MESSAGE_BYTES } from "@/lib/model/message/message";
import { draftReceipt } from "@/lib/services/gate/api";
import { submitDraft } from "@/lib/services/gate/drafts";
import { waitingDrafts } from "@/lib/store/queries/drafts";
import { isFromBackup } from "@/lib/store/queries/restores";

export const POST = route(
  {
    summary: "Propose a message for the owner's approval",
    roles: ["agent"],
    body: actionSchema,
    maxBodyBytes: MAX_MESSAGE_BYTES,
    response: draftReceipt,
  },
  ({ store, body, caller, now }) => submitDraft(store, body, caller, now),
);

export const GET = route({ summary: "The drafts that are waiting, oldest first", roles: ["auditor"] }, ({ store }) => ({
  drafts: waitingDrafts(store.db).map(({ seq, proposal, at, actor, action_class, content_hash }) => ({
    id: proposal,
    at: new Date(at).toISOString(),
    actor,
    action_class,
    content_hash,
    restored: isFromBackup(store.db, seq) || undefined,
  })),
}));
