import { route } from "@/app/_server/route";
import { nextCanary, pullAnswer } from "@/lib/canary/pull";
import { pairRequest } from "@/lib/canary/start-run";

export const POST = route(
  {
    summary: "Ask whether to slip a canary into a real queue",
    roles: ["writer"],
    body: pairRequest,
    response: pullAnswer,
  },
  ({ store, body, now }) => nextCanary(store, body, now),
);
