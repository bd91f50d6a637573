import { route } from "@/app/_server/route";
import { revokeInvitation } from "@/lib/services/access/logins";

export const POST = route(
  { summary: "Revoke an invitation, and sign out whoever used it", roles: ["owner"] },
  ({ store, caller, params, now }) => revokeInvitation(store.db, params.id ?? "", now, caller.name),
);
