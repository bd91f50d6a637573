import { route } from "@/app/_server/route";
import { resumeRequest, setPaused } from "@/lib/services/canaries/planting/pause";

export const POST = route(
  { summary: "Start canaries again, after a pause or a release", roles: ["owner"], body: resumeRequest },
  ({ store, body, caller, now }) => ({
    paused: setPaused(store.db, store.config(), { paused: false, ...body, by: caller.name }, now) !== null,
  }),
);
