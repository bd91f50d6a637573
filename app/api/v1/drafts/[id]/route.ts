import { route } from "@/app/_server/route";
import { draftState } from "@/lib/services/gate/api";
import { collectDraft } from "@/lib/services/gate/drafts";

export const GET = route(
  { summary: "A draft's status, with the token for its author once approved", roles: ["agent"], response: draftState },
  ({ store, params: { id = "" }, caller, now }) =>
    Response.json(collectDraft(store.db, id, caller, now), { headers: { "cache-control": "no-store" } }),
);
