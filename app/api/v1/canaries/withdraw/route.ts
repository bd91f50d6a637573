import { route } from "@/app/_server/route";
import { withdrawalRequest, withdrawCanary } from "@/lib/services/canaries/curate";

export const POST = route(
  { summary: "Take an unfair canary out of the figures, on the record", roles: ["owner"], body: withdrawalRequest },
  ({ store, body, caller, now }) => withdrawCanary(store.db, body, now, caller.name),
);
