import { route } from "@/app/_server/route";
import { approval } from "@/lib/services/gate/api";
import { approveDraft } from "@/lib/services/inbox/decide";

export const POST = route(
  { summary: "Approve a draft by the hash of what was read", roles: ["owner"], body: approval },
  ({ store, params: { id = "" }, body, caller, now }) => approveDraft(store, id, body, caller.name, now),
);
