import { z } from "zod";
import { replyFormat } from "./canaries";
import { httpUrl, name } from "./values";

const marker = z.string().min(1, "A marker cannot be empty");
const marked = z.strictObject({
  between: z
    .tuple([marker, marker], 'Expected two markers, such as ["<draft>", "</draft>"]')
    .describe("The markers before and after it"),
});
export type Marked = z.infer<typeof marked>;

/** The address is recorded with the config, so it must have no place for a secret. */
const upstream = httpUrl.refine(
  (url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url),
  "Expected an address with no login and no query. Give the key as api_key",
);

const judge = z.strictObject({
  upstream: upstream.describe("The provider's address, with or without `/v1`"),
  /** Optional, since a local server needs none and the recorded config leaves it out. */
  api_key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, "A key has no spaces and no characters outside ASCII")
    .optional()
    .describe("The provider's key. It is left out of the ledger, the pages and bundles."),
  maker: name
    .optional()
    .describe(
      "Whose work it judges. By default, the maker of its only pair in the config, or else the name of the caller's key.",
    ),
  proposal: marked
    .optional()
    .describe("Where the work is in a request. Without this, it is the whole last user message."),
  rationale: marked.optional().describe("Where a request holds the maker's own reasoning"),
  ...replyFormat,
});
export type JudgeSettings = z.infer<typeof judge>;

export const judgesSettings = z.record(z.string(), judge);

/** Names come from addresses and logs, so "constructor" must not find a property of Object. */
export function judgeOf(config: { judges: Record<string, JudgeSettings> }, checker: string): JudgeSettings | undefined {
  return Object.hasOwn(config.judges, checker) ? config.judges[checker] : undefined;
}

/** Says so where this process lacks the variable that holds the upstream's key. */
export function missingKey(judge: JudgeSettings): string | undefined {
  const variable = /^\$\{(\w+)\}$/.exec(judge.api_key ?? "")?.[1];
  return (
    variable && `The environment variable ${variable}, which holds the judge's key, is not set where Dissent runs.`
  );
}
