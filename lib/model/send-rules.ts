import { bareAddress } from "@/lib/outbound/mail-address";
import type { HeaderRule } from "./config/gate";
import type { Config } from "./config/schema";
import type { SendText, SetAside } from "./events/gate";

export type SendRules = Pick<Config, "gate" | "reconcile">;

/** Why a message needs no decision of a gate, if it needs none. */
export function whySetAside({ recipients, headers }: SendText, rules: SendRules): SetAside | undefined {
  const owner = rules.gate.owner_addresses.map(loggedAddress);
  if (recipients?.length && recipients.every((recipient) => owner.includes(loggedAddress(recipient))))
    return "to_owner";
  return rules.reconcile.by_hand.some((rule) => fits(rule, headers ?? {})) ? "by_hand" : undefined;
}

function fits({ header, contains = "" }: HeaderRule, headers: Record<string, string>): boolean {
  return Object.entries(headers).some(
    ([key, value]) =>
      key.toLowerCase() === header.toLowerCase() && value.toLowerCase().includes(contains.toLowerCase()),
  );
}

/**
 * A recipient as logs are matched by: in lower case, and without its name, which a log may have left unquoted. A list of
 * several stays whole, so that it is never taken for the owner.
 */
export function loggedAddress(address: string): string {
  return (/^[^<>@]*<([^<>]+)>\s*$/.exec(address)?.[1] ?? bareAddress(address)).trim().toLowerCase();
}
