import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { transportFor } from "@/lib/model/config/gate";
import { draftEditedEvent } from "@/lib/model/events/drafts";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { actionSchema, attachmentDigest, type Message, messageHash, sha256Hex } from "@/lib/model/message/message";
import { revealIfMended, revealOf } from "@/lib/services/canaries/reveal/inbox";
import { rejection } from "@/lib/services/gate/api";
import { checkMailable, closeDraft } from "@/lib/services/gate/drafts";
import { laterThan } from "@/lib/services/gate/later-than";
import { requireDraft, stateOf } from "@/lib/services/gate/read-draft";
import { record } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";
import { draftAsRead, type Reviewed, recordVerdict } from "./decide";

const { recipients, cc, bcc, subject, body, html } = actionSchema.shape;

/** A field that is left out stays as it is. */
export const draftEdit = rejection.extend({
  content_hash: sha256Hex.describe("The hash of the message that the owner saw"),
  recipients: recipients.unwrap().optional(),
  cc,
  bcc,
  subject: subject.unwrap().optional(),
  body: body.optional(),
  html: html.nullable().describe("Null removes the HTML part"),
  one_part_only: z.boolean().optional().describe("The text or the HTML is meant to change without the other"),
});
export type DraftEdit = z.infer<typeof draftEdit>;

/** Replaces a waiting draft's text. It goes on waiting, and only the new text can be approved. */
export function editDraft(store: Store, id: string, edit: DraftEdit, by: string, now: number): Reviewed {
  const { db } = store;
  return inTransaction(db, () => {
    const draft = draftAsRead(db, id, edit, now, ["pending"]);
    if (!draft.message) throw new UserError("This draft's text was erased, so it cannot be edited.", 409);
    const message = edited(draft.message, edit);
    const content_hash = messageHash(message);
    if (content_hash === draft.content_hash) throw new UserError("This edit changes nothing in the message.");
    if (transportFor(store.config().gate, draft.action_class)?.kind === "smtp") checkMailable(message);

    const at = laterThan(now, draft.at, draft.edited?.at);
    recordVerdict(db, draft, "revise", edit, by, at);
    if (revealIfMended(db, draft, message, edit.reason || undefined, at)) {
      closeDraft(db, id, "rejected", at, { by, reason: edit.reason });
    } else {
      const data = { gate: BUILT_IN_GATE, proposal: id, content_hash, replaces: draft.content_hash, by };
      const attachments = message.attachments?.map((file) => ({ name: file.name, sha256: attachmentDigest(file) }));
      record(db, draftEditedEvent.create(at, data, { ...message, attachments, reason: edit.reason || undefined }), by);
    }
    return { ...stateOf(requireDraft(db, id, now)), reveal: revealOf(db, id) ?? undefined };
  });
}

function edited(before: Message, edit: DraftEdit): Message {
  const after = {
    ...before,
    recipients: edit.recipients ?? before.recipients,
    cc: edit.cc ?? before.cc,
    bcc: edit.bcc ?? before.bcc,
    subject: edit.subject ?? before.subject,
    body: edit.body ?? before.body,
    html: edit.html === undefined ? before.html : edit.html?.trim() ? edit.html : undefined,
  };
  const changed = (part: "body" | "html") => after[part]?.trim() !== before[part]?.trim();
  if (after.html?.trim() && changed("body") !== changed("html") && !edit.one_part_only) {
    throw new UserError(
      "This message has a text and an HTML part, and the edit changes only one, so readers would get different words. Change both, remove the HTML with `html: null`, or give `one_part_only: true`.",
    );
  }
  return after;
}
