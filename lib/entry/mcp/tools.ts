import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import type { Dissent } from "@/lib/entry/client/client";
import { NotDelivered, Unreachable } from "@/lib/entry/client/errors";
import { actionSchema } from "@/lib/model/message/message";
import { type DraftState, type DraftStatus, draftRequest } from "@/lib/services/gate/api";

export const INSTRUCTIONS =
  "Dissent holds mail and other messages until their owner approves them. Call propose, tell the user that the draft is in their Dissent Inbox, call check later, and call send once it is approved. Only the owner can approve, and not from here.";

const id = z
  .string()
  .regex(/^[\w-]{1,100}$/, "Expected a draft's id")
  .describe("The id that propose gave");
const action_class = actionSchema.shape.action_class
  .default("email")
  .describe("The kind of message, which picks its transport");

const CLOSED = "It cannot be sent. Do not send it another way.";
const IN_DOUBT = "It may have left. Ask the user before you propose it again.";
const NEXT: Record<DraftStatus, string> = {
  pending: "It waits for the owner, which can take hours. Check later, and do not propose it again.",
  approved: "Call send with this id before it expires.",
  rejected: CLOSED,
  withdrawn: CLOSED,
  revoked: CLOSED,
  drill: CLOSED,
  expired: "The approval ran out. Propose it again if it is still wanted.",
  void: IN_DOUBT,
  redeemed: "Its approval has been used.",
  sending: "It is being sent. Check again soon.",
  sent: "It was sent. Nothing is left to do.",
  partly_sent: "Some recipients got it. Ask the user before you propose it again.",
  failed: "Nothing left. Propose it again if it is still wanted.",
  unknown: IN_DOUBT,
};

/** No tool approves, and none gives a token or reads a file. `gate` gives a client whose key is known to be an agent's. */
export function addTools(server: McpServer, gate: () => Promise<Dissent>): void {
  server.registerTool(
    "propose",
    {
      title: "Propose a message",
      description:
        "Puts a message in the owner's Inbox for approval. Nothing is sent. A recipient is ann@example.com or Ann <ann@example.com>. To reply in a thread, give the Message-ID that you answer as in_reply_to, and the thread's as references. For a calendar invite, attach one .ics file that has METHOD:REQUEST. Use note to tell the owner why.",
      inputSchema: draftRequest.extend({ action_class }),
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    async (message) => {
      const { id, content_hash } = await (await gate()).propose(message);
      return result(forModel({ id, content_hash, status: "pending" }));
    },
  );

  server.registerTool(
    "check",
    {
      title: "Check on drafts",
      description:
        "Gives a draft's status at once, with the owner's reason and, if they edited it, the new text. With no id, it lists your drafts.",
      inputSchema: z.strictObject({ id: id.optional() }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    async ({ id }) => {
      const client = await gate();
      return result(id ? forModel(await client.draft(id)) : { drafts: await client.drafts() });
    },
  );

  server.registerTool(
    "withdraw",
    {
      title: "Withdraw a draft",
      description: "Takes back one of your drafts that has not been sent, even an approved one. This cannot be undone.",
      inputSchema: z.strictObject({ id }),
      annotations: { idempotentHint: true, openWorldHint: false },
    },
    async ({ id }) => result(forModel(await (await gate()).withdraw(id))),
  );

  server.registerTool(
    "send",
    {
      title: "Send a message",
      description:
        "With an id, sends that draft exactly as the owner approved it, at most once. With a message instead, sends one that needs no draft: to the owner alone, or under a standing approval. The gate refuses any other.",
      inputSchema: z.strictObject({ id: id.optional(), message: actionSchema.extend({ action_class }).optional() }),
      annotations: { destructiveHint: true, openWorldHint: true },
    },
    async ({ id, message }) => {
      const client = await gate();
      const sending = id && !message ? client.sendDraft(id) : message && !id ? client.send(message) : undefined;
      if (!sending) throw new Error("Give either id or message. An approved draft's text cannot be changed.");
      const { outcome, reason, message_id } = await sending.catch(explainDoubt);
      return result({ outcome, reason, message_id });
    },
  );
}

/** The model gets an error's text alone, which must say whether the message may have left. */
function explainDoubt(error: unknown): never {
  if (error instanceof NotDelivered) throw new Error(`${error.outcome}: ${error.message} ${NEXT[error.outcome]}`);
  if (error instanceof Unreachable) throw new Error(`${messageOf(error)}. ${IN_DOUBT} For a draft, check says.`);
  throw error;
}

/** Without the token, which has no place in a transcript. */
function forModel({ token: _token, ...state }: DraftState) {
  return { ...state, next: NEXT[state.status] };
}

function result(answer: object) {
  // An edited draft comes back whole, and its files would fill the model's context.
  const text = JSON.stringify(answer, (key, value) => (key === "content_base64" ? undefined : value));
  return { content: [{ type: "text" as const, text }], structuredContent: JSON.parse(text) };
}
