import { z } from "zod";
import { route } from "@/app/_server/route";
import { runRequest, startRun } from "@/lib/services/canaries/start-run";

export const POST = route(
  {
    summary: "Start a run of canaries, which goes on in the background",
    roles: ["owner"],
    body: runRequest,
    response: z.object({ requested: z.int(), issued: z.int(), exhausted: z.boolean() }),
  },
  ({ store, body, now }) => {
    const issued = startRun(store, body, now).canaries.length;
    return { requested: body.count, issued, exhausted: issued < body.count };
  },
);
