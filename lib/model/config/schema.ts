import { IANAZone } from "luxon";
import { z } from "zod";
import { calendarDay } from "@/lib/base/days";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { alertSettings } from "./alerts";
import { CHECKS, CONFIGURED_BY, GOALS, ON_ERROR, PARTY_KINDS, REJECTION, SEES } from "./axes";
import { canarySettings, pairCanarySettings } from "./canaries";
import { auditedGateSettings, gateSettings, reconcileSettings } from "./gate";
import { resemblesBuiltInGate, unlistedGuards } from "./guards";
import { judgesSettings } from "./judges";
import { scanSettings } from "./scan";
import { sourceSettings } from "./sources";
import { duration, httpUrl, name, oneOrMany, probability } from "./values";

const claim = z.strictObject({ from: calendarDay.optional(), error_rate: probability, catch_rate: probability });
export type Claim = z.infer<typeof claim>;

const claims = oneOrMany(claim)
  .refine((list) => new Set(list.map((item) => item.from)).size === list.length, "Give each claim its own `from` day")
  .transform((list) => list.toSorted((a, b) => (a.from ?? "").localeCompare(b.from ?? "")));

/** What a pair or panel may set for itself, and `defaults` for all of them. */
const expectations = {
  claims: claims.optional(),
  /** Holds back the alert until the alarm has stayed open this many whole days. */
  min_days: z.int().min(0).optional(),
  silent_after: duration.optional(),
  min_review_ms: z.number().min(0).optional(),
};

/** The facts that the six axes are scored from. */
export const declaredFacts = z.object({
  sees: z.enum(SEES).optional(),
  checks: z.enum(CHECKS).optional(),
  configured_by: z.enum(CONFIGURED_BY).optional(),
  goal: z.enum(GOALS).optional(),
  on_error: z.enum(ON_ERROR).optional(),
  rejection: z.enum(REJECTION).optional(),
});

const checkSettings = { ...expectations, ...declaredFacts.shape, guards: name.optional() };

const party = z.strictObject({
  kind: z.enum(PARTY_KINDS).optional(),
  model: name.optional(),
  family: name.optional(),
  version: name.optional(),
  match: oneOrMany(name).default([]),
});
export type Party = z.infer<typeof party>;

const pair = z.strictObject({ maker: name, checker: name, ...checkSettings, canaries: pairCanarySettings.optional() });
export type PairSettings = z.infer<typeof pair>;

const pairs = z.array(pair).superRefine((list, context) => {
  list.forEach(({ maker, checker }, index) => {
    if (list.findIndex((other) => other.maker === maker && other.checker === checker) === index) return;
    context.addIssue({ code: "custom", path: [index], message: `The pair ${maker} and ${checker} is listed twice` });
  });
});

const panel = z
  .strictObject({ seats: z.array(name).min(2), needs: z.int().min(1), ...checkSettings })
  .refine(({ seats }) => new Set(seats).size === seats.length, { path: ["seats"], error: "A seat is listed twice" })
  .refine(({ seats, needs }) => needs <= seats.length, {
    path: ["needs"],
    error: "It needs more votes than it has seats",
  });

export const configSchema = z.strictObject({
  timezone: z.string().refine(IANAZone.isValidZone, "Expected a time zone such as Europe/Berlin").default("UTC"),
  public_url: httpUrl.transform((url) => url.replace(/\/+$/, "")).optional(),
  defaults: z.strictObject(expectations).prefault({}),
  parties: z.record(z.string(), party).default({}),
  /** Model families beyond the built-in ones, each with the names that belong to it. */
  families: z.record(z.string(), oneOrMany(name)).default({}),
  pairs: pairs.default([]),
  panels: z.record(z.string(), panel).default({}),
  canaries: canarySettings.prefault({}),
  judges: judgesSettings.default({}),
  sources: z.record(z.string(), sourceSettings).default({}),
  gate: gateSettings.prefault({}),
  gates: z.record(z.string(), auditedGateSettings).default({}),
  reconcile: reconcileSettings.prefault({}),
  scan: scanSettings.prefault({}),
  alerts: alertSettings.prefault({}),
});
export type Config = z.infer<typeof configSchema>;

/** What a config file must meet. `configSchema` alone reads the ledger's, which lack addresses and may be from older releases. */
export const configFileSchema = configSchema.superRefine((config, context) => {
  const { gate, gates } = config;
  const fault = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
  gate.standing.forEach(({ recipients }, index) => {
    if (recipients.length === 0) fault(["gate", "standing", index, "recipients"], "Name at least one recipient");
  });
  // Taken for another gate's name, it would leave the built-in gate unguarded.
  for (const { gate: name, path } of unlistedGuards(config).filter(({ gate }) => resemblesBuiltInGate(gate))) {
    fault(path, `No gate is named "${name}". Write ${BUILT_IN_GATE} for the built-in gate, or list yours under gates`);
  }
  if (gates[BUILT_IN_GATE]?.token_exempt.length) {
    const message = "The built-in gate exempts no class. Remove this, and give a standing approval under gate.standing";
    fault(["gates", BUILT_IN_GATE, "token_exempt"], message);
  }
});
