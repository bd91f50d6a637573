import { route } from "@/app/_server/route";
import { endSessions } from "@/lib/services/access/sessions";

export const POST = route(
  { summary: "Sign the owner's other browsers out", roles: ["owner"] },
  ({ store, caller, now }) => ({
    ended: endSessions(store.db, ({ role, id }) => role === "owner" && id !== caller.id, now, caller.name),
  }),
);
