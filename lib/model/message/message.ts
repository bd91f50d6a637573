import { hash } from "node:crypto";
import { z } from "zod";
import { contentHash, messageIds } from "./content-hash";

export const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;

const address = z.string().min(1).max(320);
const addresses = z.array(address).max(100);

/** Printable ASCII with no space or angle bracket, so that it cannot end its header or start another. */
const MESSAGE_ID = /^(?:<[!-;=?-~]{1,900}>|[!-;=?-~]{1,900})?$/;
const messageId = z.string().regex(MESSAGE_ID, "Expected one Message-ID, such as <1234@example.com>");
const MOST_REFERENCES = 100;
const referencesHeader = z
  .string()
  .max(20_000)
  .refine((text) => {
    const ids = text.trim().split(/[ \t]+|\r?\n[ \t]+|(?<=>)(?=<)/);
    return ids.length <= MOST_REFERENCES && ids.every((id) => MESSAGE_ID.test(id));
  }, `Expected up to ${MOST_REFERENCES} Message-IDs with spaces between them`);

export const sha256Hex = z.string().regex(/^[0-9a-f]{64}$/, "Expected a SHA-256 in lower-case hex");

/** A caller with a transport of its own may give the digest alone. */
const attachment = z
  .strictObject({
    name: z.string().min(1).max(255),
    content_base64: z.base64().optional(),
    sha256: sha256Hex.optional(),
  })
  .refine((given) => given.content_base64 !== undefined || given.sha256, "Give content_base64 or sha256")
  .refine((given) => !given.sha256 || given.sha256 === attachmentDigest(given), "sha256 is not that of the content");
export type Attachment = z.infer<typeof attachment>;

/** Strict, since a field that the hash does not cover must not be passed on. */
const messageSchema = z.strictObject({
  recipients: addresses.default([]),
  subject: z.string().max(1000).default(""),
  body: z.string().max(200_000),
  cc: addresses.optional(),
  bcc: addresses.optional(),
  from: address.optional(),
  reply_to: z
    .string()
    .max(320)
    .regex(/^[^\r\n]*$/, "Expected one address, on one line")
    .optional(),
  in_reply_to: messageId.optional(),
  references: z.union([z.array(messageId).max(MOST_REFERENCES), referencesHeader]).optional(),
  html: z.string().max(500_000).optional(),
  attachments: z.array(attachment).max(20).optional(),
});
export type Message = z.infer<typeof messageSchema>;

/** A message with the kind of action that it is, such as `email` or `post`. */
export const actionSchema = messageSchema.extend({
  action_class: z.string().regex(/^[^\p{C}]{1,100}$/u, "Expected a name of 1 to 100 characters, such as email"),
});
export type Action = z.infer<typeof actionSchema>;

export function messageHash(message: Message): string {
  const attachments = message.attachments?.map((given) => ({ name: given.name, sha256: attachmentDigest(given) }));
  return contentHash({ ...message, attachments });
}

export function attachmentDigest({ content_base64, sha256 }: { content_base64?: string; sha256?: string }): string {
  return content_base64 === undefined ? (sha256 ?? "") : hash("sha256", Buffer.from(content_base64, "base64"));
}

export function everyRecipient({ recipients, cc = [], bcc = [] }: Message): string[] {
  return [...recipients, ...cc, ...bcc];
}

/** What the owner's editor can change. */
export const EDITABLE_PARTS = ["recipients", "cc", "bcc", "subject", "body", "html"] as const;
export type EditableParts = Pick<Message, (typeof EDITABLE_PARTS)[number]>;

export function hasAttachmentContents({ attachments = [] }: Message): boolean {
  return attachments.every(({ content_base64 }) => content_base64 !== undefined);
}

/** The message as a person would read it, for beside a verdict. */
export function messageText(message: Message): string {
  const { from, recipients, cc, bcc, reply_to, in_reply_to, references, subject, attachments, body } = message;
  const headers = Object.entries({
    From: from,
    To: recipients.join(", "),
    Cc: cc?.join(", "),
    Bcc: bcc?.join(", "),
    "Reply-To": reply_to,
    "In-Reply-To": in_reply_to,
    References: messageIds(references).join(" "),
    Subject: subject,
    Attachments: attachments?.map(({ name }) => name).join(", "),
  }).flatMap(([header, value]) => (value ? [`${header}: ${value}`] : []));
  return headers.length > 0 ? `${headers.join("\n")}\n\n${body}` : body;
}
