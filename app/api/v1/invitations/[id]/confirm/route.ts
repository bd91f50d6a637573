import { route } from "@/app/_server/route";
import { confirmInvitation } from "@/lib/services/access/logins";

export const POST = route(
  { summary: "Let an invitation from a restored backup work again", roles: ["owner"] },
  ({ store, caller, params, now }) => confirmInvitation(store.db, params.id ?? "", now, caller.name),
);
