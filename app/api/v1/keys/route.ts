import { route } from "@/app/_server/route";
import { withIsoTimes } from "@/lib/model/access";
import { createKey, listKeys, newKey } from "@/lib/services/access/keys";

export const GET = route({ summary: "List the keys in force", roles: ["auditor"] }, ({ store }) => ({
  keys: listKeys(store.db).map(withIsoTimes),
}));

export const POST = route(
  { summary: "Make a key, which is shown this once", roles: ["owner"], body: newKey },
  ({ store, caller, body, now }) => withIsoTimes(createKey(store.db, body, now, caller.name)),
);
