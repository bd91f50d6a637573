import { z } from "zod";
import { actionSchema, sha256Hex } from "@/lib/model/message/message";
import { optionalKey } from "@/lib/model/rows/values";
import { DELIVERY_OUTCOMES } from "@/lib/outbound/delivery";
import { ALLOW_REASONS, REFUSALS, type RefusalReason } from "./decide";

export const draftRequest = actionSchema.extend({
  note: z.string().trim().max(2000).optional().describe("Context for the owner. It is neither sent nor hashed."),
  // Read as a verdict's is, so that the two join.
  proposal: z
    .union([z.string().max(2000), z.int()])
    .transform((given): unknown => given)
    .pipe(optionalKey)
    .optional()
    .describe("The id under which the pipeline's checkers judge it. Neither sent nor hashed."),
});
export type DraftRequest = z.infer<typeof draftRequest>;

export const sendRequest = actionSchema.extend({
  token: z.string().max(200).nullish(),
  dry_run: z.boolean().optional(),
});
export type SendRequest = z.infer<typeof sendRequest>;

export const redeemRequest = sendRequest.extend({
  dry_run: z.literal(false, "redeem takes no dry run, so that its allow always means send. Ask send.").optional(),
});
export type RedeemRequest = z.infer<typeof redeemRequest>;

const decision = z.object({
  decision: z.enum(["allow", "refuse"]),
  reason: z.enum([...ALLOW_REASONS, ...(Object.keys(REFUSALS) as RefusalReason[])]),
});

export const gateAnswer = decision.extend({
  message: z.string().optional().describe("Why it was refused, or what went wrong in delivery"),
  would: decision.optional().describe("For a dry run: what a real send would get"),
  content_hash: z.string(),
  message_id: z.string().optional().describe("The Message-ID that the gate logged, without angle brackets"),
  outcome: z.enum(DELIVERY_OUTCOMES).optional().describe("What the transport said"),
  refused: z.array(z.string()).optional().describe("For partly_sent: the recipients that did not get it"),
});
export type GateAnswer = z.infer<typeof gateAnswer>;

export const draftReceipt = z.object({ id: z.string(), content_hash: z.string() });
export type DraftReceipt = z.infer<typeof draftReceipt>;

export const draftState = draftReceipt.extend({
  status: z.enum([
    "pending",
    "rejected",
    "withdrawn",
    "drill",
    "approved",
    "revoked",
    "expired",
    "void",
    "redeemed",
    "sending",
    ...DELIVERY_OUTCOMES,
  ]),
  token: z.string().optional().describe("Given to the draft's author while the status is approved"),
  expires: z.iso.datetime().optional(),
  reason: z.string().optional().describe("What the owner wrote"),
  edited: z.literal(true).optional().describe("The owner changed it. `content_hash` is that of the new text."),
  message: actionSchema.optional().describe("For an edited draft: the only message that its token will send"),
  restored: z
    .literal(true)
    .optional()
    .describe("It waits in a restored backup, so it may have been decided and sent already"),
});
export type DraftState = z.infer<typeof draftState>;
export type DraftStatus = DraftState["status"];

/** A line in an agent's list of its own drafts. */
export interface OwnDraft extends Pick<DraftState, "id" | "content_hash" | "status" | "reason" | "expires"> {
  at: string;
  action_class: string;
  /** The start of the subject as proposed, or else of the body. Absent once erased. */
  title?: string;
}

export const rejection = z.strictObject({
  content_hash: sha256Hex.optional(),
  reason: z.string().trim().max(2000).optional(),
  latency_ms: z.int().min(0).optional().describe("The time spent reading"),
});
export type Rejection = z.infer<typeof rejection>;

export const approval = rejection.extend({
  content_hash: sha256Hex.describe("The hash of the message that the owner saw"),
  send: z.boolean().optional().describe("Send it now, rather than hand the token to the agent"),
  override: z
    .union([z.string().trim().max(2000), z.boolean()])
    .optional()
    .describe("Why to approve without a guarding checker's yes. With `true`, `reason` says why."),
  objections: z
    .array(z.int())
    .optional()
    .describe("With `override`: the `objections` of the draft's `guards` as they were read. Any other no is a 409."),
});
export type Approval = z.infer<typeof approval>;

export function statusCodeOf({ decision }: GateAnswer): number {
  return decision === "allow" ? 200 : 403;
}
