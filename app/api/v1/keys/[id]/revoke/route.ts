import { route } from "@/app/_server/route";
import { withIsoTimes } from "@/lib/model/access";
import { revokeKey } from "@/lib/services/access/keys";

export const POST = route({ summary: "Revoke a key", roles: ["owner"] }, ({ store, caller, params, now }) =>
  withIsoTimes(revokeKey(store.db, params.id ?? "", now, caller.name)),
);
