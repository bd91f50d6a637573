import { z } from "zod";
import { calendarDay } from "@/lib/base/days";
import { duration, httpUrl, name, oneOrMany } from "./values";

export const smtpUrl = z.url({ protocol: /^smtps?$/, error: "Expected an address starting with smtp:// or smtps://" });

const transport = z
  .strictObject({
    smtp: smtpUrl.optional(),
    from: name.optional(),
    webhook: httpUrl.optional(),
    headers: z.record(z.string(), z.string()).optional(),
    command: z
      .array(z.union([z.string(), z.number().transform(String)]), "Expected a list: [program, argument, ...]")
      .min(1)
      .optional(),
    env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional(),
    /** The owner's word that a webhook or command delivers to the message's recipients and to nobody else. */
    addressed: z.boolean().optional(),
    timeout: duration.refine((milliseconds) => milliseconds <= 600_000, "Expected 10m at most").prefault("30s"),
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
  name,
  /** An agent key's name or id. */
  key: name,
  action_class: name,
  /** Required in the file. The ledger keeps addresses apart, where they can be erased, so a recorded rule has none. */
  recipients: oneOrMany(namedRecipient).default([]),
  max_per_day: z.int().min(1),
  /** Its last day. */
  until: calendarDay,
});
export type StandingRule = z.infer<typeof standingRule>;

const standingRules = z.array(standingRule).superRefine((rules, context) => {
  rules.forEach((rule, index) => {
    if (rules.findIndex((other) => other.name === rule.name) === index) return;
    context.addIssue({ code: "custom", path: [index, "name"], message: `Another rule is named ${rule.name}` });
  });
});

export const gateSettings = z.strictObject({
  owner_addresses: oneOrMany(name).default([]),
  /** By action class. */
  transports: z.record(z.string(), transport).default({}),
  token_ttl: duration.prefault("60m"),
  /** How many drafts one key may have waiting. */
  max_pending: z.int().min(1).default(50),
  /** For each key. Dry runs count as refusals. */
  max_refusals_per_minute: z.int().min(1).default(100),
  max_to_owner_per_hour: z.int().min(1).default(100),
  notify_drafts: z.boolean().default(false),
  standing: standingRules.default([]),
});
export type GateSettings = z.infer<typeof gateSettings>;

export function transportFor({ transports }: GateSettings, actionClass: string): Transport | undefined {
  return Object.hasOwn(transports, actionClass) ? transports[actionClass] : undefined;
}

/** One entry of the config's `gates:` section. */
export const auditedGateSettings = z.strictObject({ token_exempt: oneOrMany(name).default([]) });

/** Fits a mail that has this header, and this text in it where given. Letter case is ignored. */
const headerRule = z.strictObject({ header: name, contains: name.optional() });
export type HeaderRule = z.infer<typeof headerRule>;

/** The config's `reconcile:` section. */
export const reconcileSettings = z.strictObject({
  by_hand: oneOrMany(headerRule).default([]),
  /** For a mailbox that no person writes from. */
  page_one_offs: z.boolean().default(false),
});
