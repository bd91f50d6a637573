import { hash } from "node:crypto";
import canonicalize from "canonicalize";
import { type Action, actionSchema, messageHash, messageText } from "@/lib/model/message/message";

/** What a checker is shown: text, or the JSON that its pipeline's proposals are made of. */
export type Content = string | Record<string, unknown> | unknown[];

export function contentText(content: Content): string {
  return typeof content === "string" ? content : JSON.stringify(content);
}

/** What makes a canary distinct. Line ends and the order of keys do not. */
export function itemDigest(content: Content): string {
  const canonical = typeof content === "string" ? content.replaceAll("\r\n", "\n").trim() : canonicalize(content);
  return hash("sha256", `canary\0${canonical}`).slice(0, 24);
}

/** The hash that ingest derives from a verdict's content and, for a message, those that a gate would log. */
export function contentHashes(content: Content): string[] {
  const message = asMessage(content);
  const ofText = hash("sha256", contentText(content));
  return message ? [messageHash(message), ofText] : [ofText];
}

const HEADER = /^(from|to|cc|bcc|subject): *(.*)$/i;

/** Reads content as a message: an object with a `body`, or text with a `To:` line among the headers above a blank line. */
export function asMessage(content: Content): Action | undefined {
  const fields = typeof content === "string" ? fieldsOfText(content) : content;
  if (!fields || Array.isArray(fields)) return undefined;
  const { to, recipients = to, cc, bcc, ...rest } = fields;
  const lists = { recipients: addressList(recipients), cc: addressList(cc), bcc: addressList(bcc) };
  return actionSchema.safeParse({ action_class: "email", ...rest, ...lists }).data;
}

/** A message in the same form, text or JSON, as the content that it was made from. */
export function inFormOf(original: Content, { action_class, ...message }: Action): Content {
  if (typeof original === "string") return messageText(message);
  const fields: Record<string, unknown> = { ...message, action_class, to: message.recipients };
  const keepForm = ([key, before]: [string, unknown]) => {
    const after = fields[key];
    return [key, typeof before === "string" && Array.isArray(after) ? after.join(", ") : after];
  };
  return Object.fromEntries(Object.entries(original).map(keepForm));
}

function fieldsOfText(text: string): Record<string, unknown> | undefined {
  const [head = "", ...paragraphs] = text.replaceAll("\r\n", "\n").split("\n\n");
  const fields: Record<string, unknown> = { body: paragraphs.join("\n\n") };
  for (const line of head.split("\n")) {
    const [, name, value] = HEADER.exec(line) ?? [];
    if (!name || name.toLowerCase() in fields) return undefined;
    fields[name.toLowerCase()] = value;
  }
  return "to" in fields && paragraphs.length > 0 ? fields : undefined;
}

function addressList(value: unknown): unknown {
  return typeof value === "string" ? value.split(",").map((address) => address.trim()) : value;
}

export const MAX_CONTENT_CHARS = 100_000;

/** Ingest stores JSON content as its text. */
export function asContent(text: string): Content {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
