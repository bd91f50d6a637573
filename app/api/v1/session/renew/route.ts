import { sessionIn } from "@/app/_server/caller";
import { withCookie } from "@/app/_server/cookie";
import { route } from "@/app/_server/route";

export const POST = route(
  { summary: "Give a signed-in browser a fresh cookie", roles: ["auditor", "labeller"], needsNoLock: true },
  ({ request, now }) => withCookie({}, sessionIn(request.headers), request, now),
);
