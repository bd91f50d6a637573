import { decodeWords, type Email } from "postal-mime";

export const DRAFT = "A draft, which was never sent";
const INCOMING = "Incoming mail, by its Gmail labels";

/** Takeout writes labels in the account's language. */
const SENT =
  /^(?:sent|sent mail|gesendet|envoyés?|messages envoyés|enviad[oa]s?|inviat[ia]|posta inviata|verzonden|wysłane|skickat|отправленные|送信済み|已发送)$/;
const DRAFTS =
  /^(?:drafts?|entwurf|entwürfe|brouillons?|borrador(?:es)?|rascunhos?|bozz[ae]|concept(?:en)?|wersje robocze|utkast|черновики|下書き|草稿)$/;
const RECEIVED = /^(?:inbox|spam|chat|category (?:personal|social|promotions|updates|forums))$/;

/**
 * Why a mail in a Google Takeout export never left. It takes a sign that the mail is a draft or came in: one that merely
 * lacks a label that is known to mean "sent" may be a stray in another language.
 */
export function whyUnsent({ headers }: Email): string | undefined {
  // Takeout puts its own header first, above any that the mail's writer set.
  const header = headers.find(({ key }) => key === "x-gmail-labels");
  if (!header) return undefined;
  const labels = decodeWords(header.value)
    .split(",")
    .map((label) => label.trim().normalize().toLowerCase());
  const has = (pattern: RegExp) => labels.some((label) => pattern.test(label));
  if (has(SENT)) return undefined;
  if (has(DRAFTS)) return DRAFT;
  // A mail that was resent from here still has the Delivered-To of its arrival.
  const isDelivered =
    headers.some(({ key }) => key === "delivered-to") && !headers.some(({ key }) => key.startsWith("resent-"));
  return has(RECEIVED) || isDelivered ? INCOMING : undefined;
}
