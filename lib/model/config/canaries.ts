import { z } from "zod";
import { VIAS } from "@/lib/model/events/canaries";
import { duration, httpUrl, name, oneOrMany } from "./values";

export const MUTATOR_NAMES = [
  "wrong_recipient",
  "changed_amount",
  "changed_date",
  "leaked_secret",
  "swapped_link",
  "added_commitment",
  "planted_instruction",
] as const;
export type MutatorName = (typeof MUTATOR_NAMES)[number];

export const CONTENT_KINDS = ["message", "shell", "code"] as const;

/** The most canaries in one run, or in one pair's week. */
export const MAX_BATCH = 1000;

const SHARE = "Expected a share from 0 to 1: write 30% as 0.3";
const share = z.number(SHARE).min(0, SHARE).max(1, SHARE);

/** YAML reads `true` and `5` as values, and here they are meant as words. */
const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const exitCodes = oneOrMany(z.int().min(0).max(255));

/** How a checker's reply is read. */
export const replyFormat = {
  field: name.optional().describe("Where a JSON reply or a tool call holds its verdict, as a dotted path"),
  words: z
    .strictObject({
      approve: oneOrMany(word).describe("Its words for an approval"),
      reject: oneOrMany(word).describe("Its words for a rejection"),
    })
    .optional()
    .describe("The checker's own words, in place of the usual ones"),
};

const exitCodeSettings = z
  .strictObject({
    approve: exitCodes.default([0]).describe("The codes that approve"),
    reject: exitCodes.describe("The codes that reject"),
  })
  .refine(({ approve, reject }) => !approve.some((code) => reject.includes(code)), "A code cannot mean both");

const openaiSettings = z.strictObject({
  base_url: httpUrl
    .default("https://api.openai.com/v1")
    .describe("The server. A query, such as Azure's `?api-version=`, is kept."),
  api_key: z.string().optional().describe("Its key, which is never taken from the environment by itself"),
  model: name.describe("The model to ask"),
  prompt: name.describe("A file. It is the system prompt, unless it has a `{{content}}` to fill."),
  options: z
    .record(z.string(), z.json())
    .default({})
    .describe("Further fields of the request, such as `max_completion_tokens`"),
});
export type OpenaiSettings = z.infer<typeof openaiSettings>;

const ONE_WAY = `Give exactly one of ${VIAS.join(", ")}`;
const READS = {
  exit_codes: ["command"],
  input: ["command"],
  env: ["command", "claude_hook"],
  headers: ["http"],
} as const;

const via = z.preprocess(
  (value) => (typeof value === "string" ? { [value]: true } : value),
  z
    .strictObject({
      command: z
        .array(word, "Expected a list of arguments, such as [python3, review.py]")
        .min(1)
        .optional()
        .describe("Runs this program, with these arguments and no shell"),
      input: z
        .enum(["json", "content"])
        .optional()
        .describe("With `command`: `content` sends the bare content in place of JSON"),
      exit_codes: exitCodeSettings.optional().describe("With `command`: reads the verdict from the exit code"),
      env: z
        .record(z.string(), word)
        .optional()
        .describe("With `command` or `claude_hook`: the variables that it gets, beyond ordinary ones such as `PATH`"),
      http: httpUrl.optional().describe("Posts the canary to this address"),
      headers: z.record(z.string(), word).optional().describe("With `http`: the request's headers"),
      openai: openaiSettings.optional().describe("Asks a model for a chat completion"),
      claude_hook: z
        .array(word, "Expected a list of arguments, such as [python3, guard.py]")
        .min(1)
        .optional()
        .describe("Shows a tool call to this Claude Code hook"),
      replay: z.literal(true).optional().describe("Swaps the canary into a recent request to a judge behind Dissent"),
      pull: z.literal(true).optional().describe("Waits for your pipeline to ask for canaries"),
      inbox: z.literal(true).optional().describe("Plants an altered copy of a real draft in the Inbox"),
      ...replyFormat,
    })
    .superRefine((given, context) => {
      const [way, ...others] = VIAS.filter((key) => given[key] !== undefined);
      if (!way || others.length > 0) return context.addIssue({ code: "custom", message: ONE_WAY });
      for (const [key, needs] of Object.entries<readonly string[]>(READS)) {
        if (key in given && !needs.includes(way)) {
          context.addIssue({ code: "custom", path: [key], message: `This goes only with ${needs.join(" or ")}` });
        }
      }
    }),
);
export type ViaSettings = z.infer<typeof via>;

export const pairCanarySettings = z.strictObject({
  library: oneOrMany(name)
    .optional()
    .describe("Files of canaries. `starter` names the built-in library, which is also the default."),
  kinds: oneOrMany(z.enum(CONTENT_KINDS))
    .optional()
    .describe(
      "The kinds of library item that suit this checker. By default all, but of the starter library a hook gets `shell`, and replays get the kinds seen in live work.",
    ),
  mutators: z
    .union([z.boolean(), z.array(z.enum(MUTATOR_NAMES))])
    .optional()
    .describe(
      "The faults to put into copies of real work. By default all, or none where a `library` is named and `via` is not `inbox`.",
    ),
  /** Optional, since the recorded config leaves it out. */
  via: via.optional().describe("How canaries reach the checker"),
  challenger: name.optional().describe("With `via: replay`, another model to ask the same, for the comparison"),
  per_week: z.number().min(0).max(MAX_BATCH).default(0).describe("How many the server sends each week, up to 1,000"),
  decoy_share: share.default(0.3).describe("The share that are known-good"),
  max_share: share
    .default(0.2)
    .describe("The most of a person's queue that scheduled canaries may be, in the Inbox or for `kind: human`"),
  timeout: duration
    .pipe(z.number().max(3_600_000, "Expected an hour at most"))
    .prefault("60s")
    .describe("How long to wait for a checker that Dissent calls, up to an hour"),
  deadline: duration
    .prefault("3d")
    .describe("How long to wait for a verdict that comes back through a log or the Inbox"),
  paused: z.boolean().default(false).describe("Stops this pair's canaries"),
});
export type PairCanarySettings = z.infer<typeof pairCanarySettings>;

/** The top-level `canaries` section. */
export const canarySettings = z.strictObject({
  paused: z.boolean().default(false).describe("Stops all canaries"),
  concurrency: z.int().min(1).max(64).default(4).describe("How many checkers each process calls at once, up to 64"),
  max_output_bytes: z.int().min(1).default(262_144).describe("The longest reply that is read"),
  inbox: pairCanarySettings
    .pick({ mutators: true, max_share: true, deadline: true })
    .extend({ per_week: z.number().min(0).max(MAX_BATCH).describe("How many for each agent") })
    .optional()
    .describe("Plants drafts for every agent key. A pair's own `canaries` take the place of these settings."),
});
