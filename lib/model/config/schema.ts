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

const claim = z.strictObject({
  from: calendarDay.optional().describe("The day from which it holds. Only later canaries and labels support it."),
  error_rate: probability.describe("How often the maker errs"),
  catch_rate: probability.describe("How many of those errors the checker catches"),
});
export type Claim = z.infer<typeof claim>;

const claims = oneOrMany(claim)
  .refine((list) => new Set(list.map((item) => item.from)).size === list.length, "Give each claim its own `from` day")
  .transform((list) => list.toSorted((a, b) => (a.from ?? "").localeCompare(b.from ?? "")));

/** What a pair or panel may set for itself, and `defaults` for all of them. */
const expectations = {
  claims: claims.optional().describe("The two rates that give the floor. Use a list, with `from`, where they changed."),
  min_days: z
    .int()
    .min(0)
    .optional()
    .describe("Holds back the alert until the alarm has stayed open this many whole days after it opened. Default 0."),
  silent_after: duration
    .optional()
    .describe(
      "How long it may give no decided verdict. By default, three times its longest gap in 8 weeks, kept between 2 and 7 days, and 7 days in its first week.",
    ),
  min_review_ms: z
    .number()
    .min(0)
    .optional()
    .describe("A person whose median approval is quicker than this is not reading. Default 2,000."),
};

/** The facts that the six axes are scored from. */
export const declaredFacts = z.object({
  sees: z.enum(SEES).optional().describe("How much of the maker's thinking the checker is shown (the context axis)"),
  checks: z.enum(CHECKS).optional().describe("What the checker examines (evidence)"),
  configured_by: z.enum(CONFIGURED_BY).optional().describe("Who can change the checker's instructions (control)"),
  goal: z.enum(GOALS).optional().describe("What the checker is told to aim at (incentive)"),
  on_error: z.enum(ON_ERROR).optional().describe("What happens to the work when the checker fails (incentive)"),
  rejection: z.enum(REJECTION).optional().describe("Whether a rejection stops the work (authority)"),
});

const checkSettings = {
  ...expectations,
  ...declaredFacts.shape,
  guards: name
    .optional()
    .describe(
      "The gate that should let none of the maker's work through without this checker's approval. The built-in gate, `dissent`, enforces it.",
    ),
};

const party = z.strictObject({
  kind: z.enum(PARTY_KINDS).optional().describe("What it is"),
  model: name.optional().describe("Its model. Without this, the log's models decide, and then the names."),
  family: name.optional().describe("Its model's family, where Dissent does not know it"),
  version: name
    .optional()
    .describe(
      "Your name for its prompt or rules. A new version or model starts a checker's figures and canaries afresh.",
    ),
  match: oneOrMany(name)
    .default([])
    .describe(
      "Names in the logs to pool into this party. `*` is any run of characters and `?` is one, and case counts. A party's own name wins, then the first pattern that fits.",
    ),
});
export type Party = z.infer<typeof party>;

const pair = z.strictObject({
  maker: name.describe("The maker's name"),
  checker: name.describe("The name of the checker, or of a panel"),
  ...checkSettings,
  canaries: pairCanarySettings.optional().describe("How to test this checker with canaries"),
});
export type PairSettings = z.infer<typeof pair>;

const pairs = z.array(pair).superRefine((list, context) => {
  list.forEach(({ maker, checker }, index) => {
    if (list.findIndex((other) => other.maker === maker && other.checker === checker) === index) return;
    context.addIssue({ code: "custom", path: [index], message: `The pair ${maker} and ${checker} is listed twice` });
  });
});

const panel = z
  .strictObject({
    seats: z.array(name).min(2).describe("Its members: two checkers or more"),
    needs: z.int().min(1).describe("How many of them must approve"),
    ...checkSettings,
  })
  .refine(({ seats }) => new Set(seats).size === seats.length, { path: ["seats"], error: "A member is listed twice" })
  .refine(({ seats, needs }) => needs <= seats.length, {
    path: ["needs"],
    error: "It needs more votes than it has members",
  });

export const configSchema = z.strictObject({
  timezone: z
    .string()
    .refine(IANAZone.isValidZone, "Expected a time zone such as Europe/Berlin")
    .default("UTC")
    .describe("The zone of days and weeks, and of times written without one. Changing it counts all days again."),
  public_url: httpUrl
    .transform((url) => url.replace(/\/+$/, ""))
    .optional()
    .describe("The dashboard's address, for login links and the links in alerts"),
  defaults: z.strictObject(expectations).prefault({}).describe("Settings for every pair that has none of its own"),
  parties: z.record(z.string(), party).default({}).describe("Facts about makers and checkers, by name"),
  families: z
    .record(z.string(), oneOrMany(name))
    .default({})
    .describe("Model families beyond the built-in ones, each with the prefixes of its models' names"),
  pairs: pairs.default([]).describe("Settings for one maker and one checker"),
  panels: z.record(z.string(), panel).default({}).describe("Checkers that vote together, by the panel's name"),
  canaries: canarySettings.prefault({}).describe("Settings for all canaries"),
  judges: judgesSettings.default({}).describe("Model judges that are called through Dissent, by the checker's name"),
  sources: z.record(z.string(), sourceSettings).default({}).describe("How to read each log, by the source's name"),
  gate: gateSettings.prefault({}).describe("The built-in gate"),
  gates: z.record(z.string(), auditedGateSettings).default({}).describe("Other gates whose logs you load, by name"),
  reconcile: reconcileSettings.prefault({}).describe("Which mail in a Sent folder needs no gate"),
  scan: scanSettings.prefault({}).describe("The scan for code that sends around the gate"),
  alerts: alertSettings.prefault({}).describe("Where and when you are told"),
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
