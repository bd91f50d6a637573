import { route } from "@/app/_server/route";
import { inviteAuditor, listInvitations, newInvitation } from "@/lib/access/logins";
import { withIsoTimes } from "@/lib/access/view";
import { baseUrl } from "@/lib/server/base-url";

export const GET = route({ summary: "List the open invitations", roles: ["auditor"] }, ({ store, now }) => ({
  invitations: listInvitations(store.db, now).map(withIsoTimes),
}));

export const POST = route(
  { summary: "Invite an auditor with an expiring read-only link", roles: ["owner"], body: newInvitation },
  ({ store, caller, body, now }) =>
    withIsoTimes(inviteAuditor(store.db, { ...body, baseUrl: baseUrl(store) }, now, caller.name)),
);
