import { route } from "@/app/_server/route";
import { revokeKey } from "@/lib/access/keys";
import { withIsoTimes } from "@/lib/access/view";

export const POST = route({ summary: "Revoke a key", roles: ["owner"] }, ({ store, caller, params, now }) =>
  withIsoTimes(revokeKey(store.db, params.id ?? "", now, caller.name)),
);
