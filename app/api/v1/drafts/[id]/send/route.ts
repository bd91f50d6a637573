import { route } from "@/app/_server/route";
import { sendDraft } from "@/lib/services/inbox/decide";

export const POST = route(
  { summary: "Send a draft that is already approved. `sent` holds the gate's answer.", roles: ["owner"] },
  ({ store, params: { id = "" }, caller, now }) => sendDraft(store, id, caller.name, now),
);
