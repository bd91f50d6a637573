import { route } from "@/app/_server/route";
import { draftState } from "@/lib/services/gate/api";
import { withdrawDraft } from "@/lib/services/gate/own-drafts";

export const POST = route(
  { summary: "Take back one's own draft, and its token if it has one", roles: ["agent"], response: draftState },
  ({ store, params: { id = "" }, caller, now }) => withdrawDraft(store.db, id, caller, now),
);
