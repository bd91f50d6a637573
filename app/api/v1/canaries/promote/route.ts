import { route } from "@/app/_server/route";
import { promoteMiss, promotionRequest } from "@/lib/services/canaries/curate";

export const POST = route(
  { summary: "Make a real miss a known-bad canary", roles: ["owner"], body: promotionRequest },
  ({ store, body, caller, now }) => promoteMiss(store, body, now, caller.name),
);
