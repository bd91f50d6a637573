import { route } from "@/app/_server/route";
import { MAX_MESSAGE_BYTES } from "@/lib/model/message/message";
import { draftEdit, editDraft } from "@/lib/services/inbox/edit";

export const POST = route(
  {
    summary: "Edit a waiting draft, by the hash of what was read",
    roles: ["owner"],
    body: draftEdit,
    maxBodyBytes: MAX_MESSAGE_BYTES,
  },
  ({ store, params: { id = "" }, body, caller, now }) => editDraft(store, id, body, caller.name, now),
);
