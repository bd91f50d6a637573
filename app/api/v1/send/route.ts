import { route } from "@/app/_server/route";
import { MAX_MESSAGE_BYTES } from "@/lib/model/message/message";
import { gateAnswer, sendRequest, statusCodeOf } from "@/lib/services/gate/api";
import { send } from "@/lib/services/gate/release";

export const POST = route(
  {
    summary: "Send a message through the gate. A refusal is a 403.",
    roles: ["agent"],
    body: sendRequest,
    maxBodyBytes: MAX_MESSAGE_BYTES,
    response: gateAnswer,
  },
  async ({ store, body, caller, now }) => {
    const answer = await send(store, body, caller.name, now);
    return Response.json(answer, { status: statusCodeOf(answer) });
  },
);
