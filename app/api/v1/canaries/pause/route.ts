import { route } from "@/app/_server/route";
import { pauseRequest, setPaused } from "@/lib/services/canaries/planting/pause";

export const POST = route(
  { summary: "Stop all canaries", roles: ["owner"], body: pauseRequest },
  ({ store, body, caller, now }) => ({
    paused: setPaused(store.db, store.config(), { paused: true, ...body, by: caller.name }, now) !== null,
  }),
);
