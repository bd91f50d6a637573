import { createHmac } from "node:crypto";
import type { Db } from "@/db/connection";
import type { GateData, SendData, SendText } from "@/lib/model/events/gate";
import { subjectPattern, withoutDigits } from "@/lib/model/message/subject-pattern";
import type { SendRules } from "@/lib/model/send-rules";
import { loggedAddress, whySetAside } from "@/lib/model/send-rules";
import { markedGroups } from "@/lib/store/queries/sends";
import { storeSecret } from "@/lib/store/work/sealed";

const MOST_ADDRESSEES = 100;
const ORIGINAL_ID_HEADER = /^x-(?:[\w-]+-)?orig(?:inal)?-message-?id$/i;

export interface SendFacts {
  /** To spread into a `gate` event's data. `recipients` includes cc and bcc. */
  ofDecision(message: Pick<SendText, "recipients" | "subject">): Pick<GateData, "envelope" | "addressees">;
  /** To spread into a `send` event's data. */
  ofSend(message: SendText): Pick<SendData, "envelope" | "addressees" | "group" | "original_id" | "set_aside">;
}

/**
 * Derives what reconciliation needs from text that can be erased. The facts depend on the store and its config, so they
 * are no part of an event's identity.
 */
export function sendFacts(db: Db, rules: SendRules): SendFacts {
  // Keyed, since a plain digest of an address can be guessed.
  const secret = storeSecret(db, "envelope");
  const keyOf = (recipients: string[] | undefined, subject: string) => {
    if (!recipients?.length) return undefined;
    const addresses = [...new Set(recipients.map(loggedAddress))].sort();
    const message = JSON.stringify([addresses, subject.replace(/\s+/g, " ").trim()]);
    return createHmac("sha256", secret).update(message).digest("hex").slice(0, 24);
  };
  const envelopeOf = ({ recipients, subject = "" }: SendText) => {
    const addresses = [...new Set(recipients?.map(loggedAddress))];
    const isListed = addresses.length > 1 && addresses.length <= MOST_ADDRESSEES;
    return {
      envelope: keyOf(recipients, subject),
      addressees: isListed ? addresses.flatMap((address) => keyOf([address], subject) ?? []).sort() : undefined,
    };
  };
  let marked: Map<string, number> | undefined;
  const groupOf = ({ recipients, subject = "" }: SendText) => {
    // Stored groups may have been made by leaving out digits alone, and the owner's mark on one covers future mail.
    const byDigits = keyOf(recipients, withoutDigits(subject));
    marked ??= markedGroups(db);
    return byDigits && marked.has(byDigits) ? byDigits : keyOf(recipients, subjectPattern(subject));
  };
  return {
    ofDecision: envelopeOf,
    ofSend: (message) => ({
      ...envelopeOf(message),
      group: groupOf(message),
      original_id: originalId(message),
      set_aside: whySetAside(message, rules),
    }),
  };
}

/** Gmail and others keep the id that they replace in a header. A resent mail's is that of the first sending. */
function originalId({ headers = {} }: SendText): string | undefined {
  const entries = Object.entries(headers);
  if (entries.some(([key]) => /^resent-(?:to|cc|bcc)$/i.test(key))) return undefined;
  const value = entries.find(([key]) => ORIGINAL_ID_HEADER.test(key))?.[1] ?? "";
  return /^\s*<?([^\s<>]{1,250})>?\s*$/.exec(value)?.[1];
}
