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
  /** Where a JSON reply holds its verdict, as a dotted path. */
  field: name.optional(),
  /** The checker's own words, in place of the usual ones. */
  words: z.strictObject({ approve: oneOrMany(word), reject: oneOrMany(word) }).optional(),
};

const exitCodeSettings = z
  .strictObject({ approve: exitCodes.default([0]), reject: exitCodes })
  .refine(({ approve, reject }) => !approve.some((code) => reject.includes(code)), "A code cannot mean both");

const openaiSettings = z.strictObject({
  base_url: httpUrl.default("https://api.openai.com/v1"),
  api_key: z.string().optional(),
  model: name,
  /** A file. It is the system prompt, unless it has a `{{content}}` to fill. */
  prompt: name,
  /** Further fields of the request, such as `max_completion_tokens`. */
  options: z.record(z.string(), z.json()).default({}),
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
      command: z.array(word, "Expected a list of arguments, such as [python3, review.py]").min(1).optional(),
      /** `content` sends the bare content, for tools that read a file from standard input. */
      input: z.enum(["json", "content"]).optional(),
      exit_codes: exitCodeSettings.optional(),
      env: z.record(z.string(), word).optional(),
      http: httpUrl.optional(),
      headers: z.record(z.string(), word).optional(),
      openai: openaiSettings.optional(),
      claude_hook: z.array(word, "Expected a list of arguments, such as [python3, guard.py]").min(1).optional(),
      replay: z.literal(true).optional(),
      pull: z.literal(true).optional(),
      inbox: z.literal(true).optional(),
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
  /** Files, relative to the config. `starter` names the built-in library, which is also the default. */
  library: oneOrMany(name).optional(),
  /** Which kinds of library item suit this checker. */
  kinds: oneOrMany(z.enum(CONTENT_KINDS)).optional(),
  /** On by default, unless a library is named. */
  mutators: z.union([z.boolean(), z.array(z.enum(MUTATOR_NAMES))]).optional(),
  /** Optional, since the recorded config leaves it out. */
  via: via.optional(),
  /** A model that is asked in each replay too, for the comparison. */
  challenger: name.optional(),
  per_week: z.number().min(0).max(MAX_BATCH).default(0),
  decoy_share: share.default(0.3),
  /** The most of a person's queue that scheduled canaries may be. */
  max_share: share.default(0.2),
  /** For a checker that Dissent calls. */
  timeout: duration.pipe(z.number().max(3_600_000, "Expected an hour at most")).prefault("60s"),
  /** For a verdict that comes back through a log or the Inbox. */
  deadline: duration.prefault("3d"),
  paused: z.boolean().default(false),
});
export type PairCanarySettings = z.infer<typeof pairCanarySettings>;

/** The top-level `canaries` section. */
export const canarySettings = z.strictObject({
  paused: z.boolean().default(false),
  concurrency: z.int().min(1).max(64).default(4),
  max_output_bytes: z.int().min(1).default(262_144),
  /** Plants drafts for every agent key. A pair's own `canaries` take the place of these settings. */
  inbox: pairCanarySettings
    .pick({ mutators: true, max_share: true, deadline: true })
    .extend({ per_week: z.number().min(0).max(MAX_BATCH) })
    .optional(),
});
