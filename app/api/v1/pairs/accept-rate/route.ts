import { z } from "zod";
import { route } from "@/app/_server/route";
import { acceptRate, acceptRequest } from "@/lib/services/setup/accept-rate";

export const POST = route(
  {
    summary: "Accept a lower rate of disagreement as normal, which closes a drop alarm",
    roles: ["owner"],
    body: acceptRequest,
    response: z.object({ event: z.int() }),
  },
  ({ store, body, caller, now }) => ({ event: acceptRate(store, body, now, caller.name) }),
);
