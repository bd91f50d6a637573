import { route } from "@/app/_server/route";
import { answerItem, answerRequest } from "@/lib/services/review/actions";

export const POST = route(
  {
    summary: "Acknowledge, snooze, reopen or note an item of the weekly review",
    roles: ["owner"],
    body: answerRequest,
  },
  ({ store, body, caller, now }) => ({ event: answerItem(store, body, caller.name, now) }),
);
