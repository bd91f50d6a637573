import { route } from "@/app/_server/route";
import { sendOwnDraft } from "@/lib/services/gate/own-drafts";
import { sendDraft } from "@/lib/services/inbox/decide";

export const POST = route(
  {
    summary: "Send a draft as it was approved. An agent may send only its own. `sent` holds the gate's answer.",
    roles: ["agent"],
  },
  ({ store, params: { id = "" }, caller, now }) =>
    caller.role === "agent" ? sendOwnDraft(store, id, caller, now) : sendDraft(store, id, caller.name, now),
);
