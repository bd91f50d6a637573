import { createHmac } from "node:crypto";
import type { Db } from "@/db/connection";
import type { GateData, SendData, SendText } from "@/lib/model/events/gate";
import type { SendRules } from "@/lib/model/send-rules";
import { bareAddress, whySetAside } from "@/lib/model/send-rules";
import { storeSecret } from "@/lib/store/work/sealed";

export interface SendFacts {
  /** To spread into a `gate` event's data. `recipients` includes cc and bcc. */
  ofDecision(message: Pick<SendText, "recipients" | "subject">): Pick<GateData, "envelope">;
  /** To spread into a `send` event's data. */
  ofSend(message: SendText): Pick<SendData, "envelope" | "group" | "set_aside">;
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
    const addresses = [...new Set(recipients.map(bareAddress))].sort();
    const message = JSON.stringify([addresses, subject.replace(/\s+/g, " ").trim()]);
    return createHmac("sha256", secret).update(message).digest("hex").slice(0, 24);
  };
  return {
    ofDecision: ({ recipients, subject = "" }) => ({ envelope: keyOf(recipients, subject) }),
    ofSend: (message) => ({
      envelope: keyOf(message.recipients, message.subject ?? ""),
      group: keyOf(message.recipients, (message.subject ?? "").replace(/\p{Nd}/gu, "")),
      set_aside: whySetAside(message, rules),
    }),
  };
}
