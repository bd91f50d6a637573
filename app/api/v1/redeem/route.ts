import { route } from "@/app/_server/route";
import { gateAnswer, redeemRequest, statusCodeOf } from "@/lib/gate/api";
import { MAX_MESSAGE_BYTES } from "@/lib/gate/message";
import { redeem } from "@/lib/gate/release";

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
