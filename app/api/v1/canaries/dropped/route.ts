import { z } from "zod";
import { route } from "@/app/_server/route";
import { refuseLimited } from "@/lib/model/access";
import { noteDropped } from "@/lib/services/canaries/drill";

export const POST = route(
  {
    summary: "Say that a pulled canary was dropped where a real proposal would have gone out",
    roles: ["writer"],
    body: z.strictObject({ proposal: z.string().min(1) }),
  },
  ({ store, caller, body, now }) => {
    refuseLimited(caller);
    return noteDropped(store, body.proposal, now);
  },
);
