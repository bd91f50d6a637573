import { route } from "@/app/_server/route";
import { MAX_MESSAGE_BYTES } from "@/lib/model/message/message";
import { gateAnswer, redeemRequest, statusCodeOf } from "@/lib/services/gate/api";
import { redeem } from "@/lib/services/gate/release";

export const POST = route(
  {
    summary: "Spend a token, to send by a transport of your own. A refusal is a 403.",
    roles: ["agent"],
    body: redeemRequest,
    maxBodyBytes: MAX_MESSAGE_BYTES,
    response: gateAnswer,
  },
  ({ store, body, caller, now }) => {
    const answer = redeem(store, body, caller.name, now);
    return Response.json(answer, { status: statusCodeOf(answer) });
  },
);
