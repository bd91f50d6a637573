import { createHmac } from "node:crypto";
import type { Db } from "@/db/connection";
import type { Config } from "@/lib/config/schema";
import { storeSecret } from "@/lib/store/sealed";
import type { GateData, SendData, SendText, SetAside } from "./events";
import type { HeaderRule } from "./settings";

export type SendRules = Pick<Config, "gate" | "reconcile">;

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

/** Why a message needs no decision of a gate, if it needs none. */
export function whySetAside({ recipients, headers }: SendText, rules: SendRules): SetAside | undefined {
  const owner = rules.gate.owner_addresses.map(bareAddress);
  if (recipients?.length && recipients.every((recipient) => owner.includes(bareAddress(recipient)))) return "to_owner";
  return rules.reconcile.by_hand.some((rule) => fits(rule, headers ?? {})) ? "by_hand" : undefined;
}

function fits({ header, contains = "" }: HeaderRule, headers: Record<string, string>): boolean {
  return Object.entries(headers).some(
    ([key, value]) =>
      key.toLowerCase() === header.toLowerCase() && value.toLowerCase().includes(contains.toLowerCase()),
  );
}

/** "Name <a@example.com>" as "a@example.com". A list of several stays whole, so that it is never taken for the owner. */
function bareAddress(address: string): string {
  return (/^[^<>@]*<([^<>]+)>\s*$/.exec(address)?.[1] ?? address).trim().toLowerCase();
}
