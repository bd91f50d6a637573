export const ALLOW_REASONS = ["dry_run", "owner_channel", "approved"] as const;
export type AllowReason = (typeof ALLOW_REASONS)[number];

/** Each refusal's code, and what the caller is told. */
export const REFUSALS = {
  frozen:
    "Sending is frozen, and the draft is kept. The owner lifts the freeze with `dissent unfreeze`, or by deleting SEND_FREEZE from the data folder.",
  no_approval: "This needs the owner's approval. Propose it as a draft, and send it with the token that it is given.",
  token_used: "This token has been used. Each approval is good for one message.",
  token_revoked: "The owner took this approval back. The draft's `reason` may say why.",
  token_expired: "This token has expired. Propose the message again.",
  class_mismatch: "This token was approved for another action class.",
  content_mismatch: "This is not the message that was approved. The token is still good for that one.",
  canary: "This is the content of a known-bad canary, which never leaves.",
  no_transport: "This action class has no transport. Add one under `gate.transports`, or use `redeem`.",
  attachment_missing: "An attachment came without its content. Give `content_base64`, or use `redeem`.",
  gate_error:
    "The gate could not read its config, store or freeze file, or write its log. The server's log says which.",
} as const;
export type RefusalReason = keyof typeof REFUSALS;
