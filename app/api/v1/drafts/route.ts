import { route } from "@/app/_server/route";
import { MAX_MESSAGE_BYTES } from "@/lib/model/message/message";
import { proposeDraft } from "@/lib/services/canaries/propose";
import { draftReceipt, draftRequest } from "@/lib/services/gate/api";
import { unsentDrafts } from "@/lib/services/gate/held";
import { listOwnDrafts } from "@/lib/services/gate/own-drafts";
import { listedDraft } from "@/lib/services/inbox/context";
import { waitingDrafts } from "@/lib/store/queries/drafts";

export const POST = route(
  {
    summary: "Propose a message for the owner's approval",
    roles: ["agent"],
    body: draftRequest,
    maxBodyBytes: MAX_MESSAGE_BYTES,
    response: draftReceipt,
  },
  ({ store, body, caller, now }) => proposeDraft(store, body, caller, now),
);

export const GET = route(
  {
    summary:
      "The drafts that are waiting, and in `unsent` those approved and not sent. An agent gets its own, with the latest that were closed.",
    roles: ["auditor", "agent"],
  },
  ({ store, caller, now }) => {
    if (caller.role === "agent") return { drafts: listOwnDrafts(store.db, caller, now) };
    return {
      drafts: waitingDrafts(store.db).map((draft) => listedDraft(store, draft)),
      unsent: unsentDrafts(store.db, now).map((draft) => ({ ...listedDraft(store, draft), expired: draft.expired })),
    };
  },
);
