import { route } from "@/app/_server/route";
import { nextCanary, pullAnswer } from "@/lib/services/canaries/pull";
import { pairRequest } from "@/lib/services/canaries/start-run";

export const POST = route(
  {
    summary: "Ask whether to slip a canary into a real queue",
    roles: ["writer"],
    body: pairRequest,
    response: pullAnswer,
  },
  ({ store, body, now }) => nextCanary(store, body, now),
);
