import { route } from "@/app/_server/route";
import { pauseRequest, setPaused } from "@/lib/services/canaries/planting/pause";

export const POST = route(
  { summary: "Start canaries again, after a pause or a release", roles: ["owner"], body: pauseRequest },
  ({ store, body, caller, now }) => ({
    paused: setPaused(store.db, store.config(), { paused: false, ...body, by: caller.name }, now) !== null,
  }),
);
