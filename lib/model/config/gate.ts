import { z } from "zod";
import { calendarDay } from "@/lib/base/days";
import { duration, httpUrl, name, oneOrMany } from "./values";

export const smtpUrl = z.url({ protocol: /^smtps?$/, error: "Expected an address starting with smtp:// or smtps://" });

const transport = z
  .strictObject({
    smtp: smtpUrl.optional().describe("Sends mail through this `smtp://` or `smtps://` server"),
    from: name.optional().describe("With `smtp`, which needs it: the sender"),
    webhook: httpUrl.optional().describe("Posts the message as JSON to this address"),
    headers: z.record(z.string(), z.string()).optional().describe("With `webhook`: the request's headers"),
    command: z
      .array(z.union([z.string(), z.number().transform(String)]), "Expected a list: [program, argument, ...]")
      .min(1)
      .optional()
      .describe("Runs this program with no shell, and gives it the message as JSON"),
    env: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String))
      .optional()
      .describe("With `command`: the variables that it gets, beyond ordinary ones such as `PATH`"),
    addressed: z
      .boolean()
      .optional()
      .describe("Your word that it delivers to the message's recipients and nobody else. True for `smtp` unless set."),
    timeout: duration
      .refine((milliseconds) => milliseconds <= 600_000, "Expected 10m at most")
      .prefault("30s")
      .describe("How long a delivery may take, up to `10m`"),
  })
  .transform(({ smtp, from, webhook, headers, command, env, addressed, timeout: timeoutMs }, context) => {
    const fault = (message: string) => {
      context.addIssue({ code: "custom", message });
      return z.NEVER;
    };
    if ([smtp, webhook, command].filter(Boolean).length > 1) return fault("Give only one of smtp, webhook and command");
    if (from && !smtp) return fault("`from` goes with smtp");
    if (headers && !webhook) return fault("`headers` go with webhook");
    if (env && !command) return fault("`env` goes with command");
    const common = { addressed: addressed ?? Boolean(smtp), timeoutMs };
    if (smtp)
      return from ? { kind: "smtp" as const, url: smtp, from, ...common } : fault("smtp needs a `from` address");
    if (webhook) return { kind: "webhook" as const, url: webhook, headers, ...common };
    if (command) return { kind: "command" as const, argv: command, env, ...common };
    return fault("Give one of smtp, webhook and command");
  });
export type Transport = z.infer<typeof transport>;

/** YAML reads +15551234567 as a number and drops its sign, so a phone number must be quoted. */
const namedRecipient = z
  .string("Expected an address as text. Put a phone number in quotes")
  .trim()
  .regex(/^[^*?,;<>@\s][^*?,;<>\s]*$/, "Expected one bare address, such as ann@example.com, with no wildcard");

const standingRule = z.strictObject({
  name: name.describe("Its name, which each use records"),
  key: name.describe("An agent key's name or id"),
  action_class: name.describe("The class of message that it covers"),
  /** Required in the file. The ledger keeps addresses apart, where they can be erased, so a recorded rule has none. */
  recipients: oneOrMany(namedRecipient)
    .default([])
    .describe("The addresses that it covers: at least one, with no wildcards"),
  max_per_day: z.int().min(1).describe("The most messages in a day"),
  until: calendarDay.describe("Its last day"),
});
export type StandingRule = z.infer<typeof standingRule>;

const standingRules = z.array(standingRule).superRefine((rules, context) => {
  rules.forEach((rule, index) => {
    if (rules.findIndex((other) => other.name === rule.name) === index) return;
    context.addIssue({ code: "custom", path: [index, "name"], message: `Another rule is named ${rule.name}` });
  });
});

export const gateSettings = z.strictObject({
  owner_addresses: oneOrMany(name).default([]).describe("Your own addresses, to which a message needs no approval"),
  transports: z.record(z.string(), transport).default({}).describe("How messages leave, by action class"),
  token_ttl: duration.prefault("60m").describe("How long an approval lasts"),
  max_pending: z.int().min(1).default(50).describe("How many drafts one key may have waiting"),
  max_refusals_per_minute: z
    .int()
    .min(1)
    .default(100)
    .describe("How many refusals and dry runs one key may have in a minute"),
  max_to_owner_per_hour: z.int().min(1).default(100).describe("How many messages one key may send you in an hour"),
  notify_drafts: z.boolean().default(false).describe("Tells the alert channels of new drafts, without their text"),
  standing: standingRules.default([]).describe("Standing approvals, which let an agent send without a draft"),
});
export type GateSettings = z.infer<typeof gateSettings>;

export function transportFor({ transports }: GateSettings, actionClass: string): Transport | undefined {
  return Object.hasOwn(transports, actionClass) ? transports[actionClass] : undefined;
}

/** One entry of the config's `gates:` section. */
export const auditedGateSettings = z.strictObject({
  token_exempt: oneOrMany(name)
    .default([])
    .describe("Action classes that need no token. A freeze still applies to them."),
});

const headerRule = z.strictObject({
  header: name.describe("A header that such mail has"),
  contains: name.optional().describe("Text that the header holds, in any case"),
});
export type HeaderRule = z.infer<typeof headerRule>;

/** The config's `reconcile:` section. */
export const reconcileSettings = z.strictObject({
  by_hand: oneOrMany(headerRule).default([]).describe("How to know the mail that a person wrote"),
  page_one_offs: z
    .boolean()
    .default(false)
    .describe("Also alert on unmatched mail that has no rhythm. Use it for a mailbox that no person writes from."),
});
