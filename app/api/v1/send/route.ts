import { route } from "@/app/_server/route";
import { gateAnswer, sendRequest, statusCodeOf } from "@/lib/gate/api";
import { MAX_MESSAGE_BYTES } from "@/lib/gate/message";
import { send } from "@/lib/gate/release";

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
