import { addressParser, type Email } from "postal-mime";

/**
 * A mail as it last left. One that was resent (bounced, redirected) keeps its first headers, and names its new
 * recipients, date and id in `Resent-` ones, the latest on top. The first id is dropped: with it, the mail would pass
 * for a second copy of the original, or match the original's decision.
 */
export function asLastSent(mail: Email): Email {
  const values = (name: string) => mail.headers.flatMap(({ key, value }) => (key === name ? value : []));
  const resent = (field: string) => values(`resent-${field}`).flatMap((value) => addressParser(value));
  const [to, cc, bcc] = [resent("to"), resent("cc"), resent("bcc")];
  // The Date header as written, since the parser would read a date with no zone in this machine's zone.
  const [date] = values("date");
  if (to.length + cc.length + bcc.length === 0) return { ...mail, date };
  return {
    ...mail,
    to: [...(mail.to ?? []), ...to],
    cc: [...(mail.cc ?? []), ...cc],
    bcc: [...(mail.bcc ?? []), ...bcc],
    date: values("resent-date")[0] ?? date,
    messageId: values("resent-message-id")[0],
  };
}
