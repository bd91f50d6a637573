import { z } from "zod";
import { route } from "@/app/_server/route";
import { allStatuses, canaryStatus } from "@/lib/services/canaries/status";

export const GET = route(
  {
    summary: "How each pair gets its canaries, and what stands in the way",
    roles: ["auditor"],
    response: z.object({ paused: z.boolean(), pairs: z.array(canaryStatus) }),
  },
  ({ store, now }) => allStatuses(store, now),
);
