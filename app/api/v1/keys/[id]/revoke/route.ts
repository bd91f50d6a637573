import { route } from "@/app/_server/route";
import { revokeKey } from "@/lib/services/access/keys";
import { withIsoTimes } from "@/lib/services/access/view";

export const POST = route({ summary: "Revoke a key", roles: ["owner"] }, ({ store, caller, params, now }) =>
  withIsoTimes(revokeKey(store.db, params.id ?? "", now, caller.name)),
);
