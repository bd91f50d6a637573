import { route } from "@/app/_server/route";
import { refuseLimited } from "@/lib/model/access";
import { nextCanary, pullAnswer } from "@/lib/services/canaries/pull";
import { pairRequest } from "@/lib/services/canaries/start-run";

export const POST = route(
  {
    summary: "Ask whether to slip a canary into a real queue",
    roles: ["writer"],
    body: pairRequest,
    response: pullAnswer,
  },
  ({ store, caller, body, now }) => {
    refuseLimited(caller);
    return nextCanary(store, body, now);
  },
);
