import { route } from "@/app/_server/route";
import { rejection } from "@/lib/services/gate/api";
import { rejectDraft } from "@/lib/services/inbox/decide";

export const POST = route(
  { summary: "Reject a draft, or revoke its unspent token", roles: ["owner"], body: rejection },
  ({ store, params: { id = "" }, body, caller, now }) => rejectDraft(store, id, body, caller.name, now),
);
