import { route } from "@/app/_server/route";
import { confirmKeys } from "@/lib/services/access/keys";

export const POST = route(
  { summary: "Let a key from a restored backup work again", roles: ["owner"] },
  ({ store, caller, params, now }) => {
    confirmKeys(store.db, [params.id ?? ""], now, caller.name);
  },
);
