import { route } from "@/app/_server/route";
import { withIsoTimes } from "@/lib/model/access";
import { inviteAuditor, listInvitations, newInvitation } from "@/lib/services/access/logins";
import { baseUrl } from "@/lib/store/base-url";

export const GET = route({ summary: "List the open invitations", roles: ["auditor"] }, ({ store, now }) => ({
  invitations: listInvitations(store.db, now).map(withIsoTimes),
}));

export const POST = route(
  { summary: "Invite an auditor with an expiring read-only link", roles: ["owner"], body: newInvitation },
  ({ store, caller, body, now }) =>
    withIsoTimes(inviteAuditor(store.db, { ...body, baseUrl: baseUrl(store) }, now, caller.name)),
);
