import type { IncomingMessage, ServerResponse } from "node:http";
import { tuneForQuickWrites } from "@/db/connection";
import type { FrontTask } from "@/lib/entry/server/front";
import { guardOf } from "@/lib/entry/server/guard";
import { runWith } from "@/lib/entry/server/running";
import { unstoredOf } from "@/lib/services/alerts/pass-notes";
import { afterDeliveries } from "@/lib/services/gate/deliver";
import { openStore } from "@/lib/store/store";
import { forwarderTo } from "./forward";
import { judgeRelay } from "./judges";
import { pipelineRoute } from "./routes";

/** Opens the store on this thread, and sends each request to the judges' relay, a pipeline's route or the dashboard. */
export function openDispatcher({ location, host, dashboard }: FrontTask) {
  const store = openStore(location);
  tuneForQuickWrites(store.db);
  runWith(store);
  const guard = guardOf(store, host);
  const judges = judgeRelay(store);
  const forward = forwarderTo(dashboard);
  return {
    async dispatch(request: IncomingMessage, response: ServerResponse): Promise<void> {
      if (judges.answer(request, response)) return;
      // Overwritten, never read from the client: rate limits depend on it.
      request.headers["x-dissent-peer"] = request.socket.remoteAddress ?? "unknown";
      try {
        const answer = pipelineRoute(request);
        if (!answer) forward(request, response);
        else if (await guard(request, response)) await answer(response);
      } catch (error) {
        console.error(error);
        response.destroy();
      }
    },
    /** The health route must know of a pass that failed where the store could not take that down. */
    notePassProblem(problem: string | null): void {
      unstoredOf(store).problem = problem;
    },
    afterDeliveries: () => afterDeliveries(store.db),
    async close(): Promise<void> {
      await judges.flush();
      store.close();
    },
  };
}
