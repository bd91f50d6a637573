import { route } from "@/app/_server/route";
import { withIsoTimes } from "@/lib/model/access";
import { rotateKey } from "@/lib/services/access/keys";

export const POST = route(
  { summary: "Replace a key's secret. The new one is shown this once.", roles: ["owner"] },
  ({ store, caller, params, now }) => withIsoTimes(rotateKey(store.db, params.id ?? "", now, caller.name)),
);
