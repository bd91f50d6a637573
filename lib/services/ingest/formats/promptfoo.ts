import { z } from "zod";
import { isRow, type Row } from "@/lib/model/rows/columns";
import type { Reader } from "../input/reader";
import { hasKeys } from "./keys";
import {
  anyList,
  anyObject,
  checked,
  event,
  idFrom,
  optionalText,
  orSkipped,
  type RecordPart,
  readRecords,
  tagsOf,
  textOf,
  UNNAMED_MAKER,
} from "./records";

/** promptfoo's results, as one JSON object or a row a line. Each assertion that ran is a verdict on the output. */
export const promptfooReader: Reader = {
  name: "promptfoo",
  recognises: (head) =>
    hasKeys(head, "evalId", "results") ||
    hasKeys(head, "results.version", "results.results") ||
    hasKeys(head, "version", "results.prompt.raw") ||
    hasKeys(head, "promptIdx", "testIdx") ||
    hasKeys(head, "gradingResult.pass") ||
    hasKeys(head, "provider.id", "prompt.raw"),
  read: (input, { head }) => readRecords(input, head, partsOf),
};

const provider = z
  .union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)])
  .optional()
  .catch(undefined);

const assertionSchema = z.object({
  type: z.string(),
  metric: optionalText,
  value: z.unknown().optional(),
  weight: z.number().nullish(),
  provider,
});
type Assertion = z.infer<typeof assertionSchema>;

/** Without the rest of `metadata`, which holds the grading prompt and the judge's HTTP headers. */
const resultSchema = z.object({
  pass: z.boolean(),
  score: z.unknown().optional(),
  reason: optionalText,
  assertion: assertionSchema.nullish(),
  metadata: z.object({ graderError: z.unknown().optional() }).nullish(),
  componentResults: anyList,
});
type Result = z.infer<typeof resultSchema>;

const rowSchema = z.object({
  id: optionalText,
  success: z.boolean(),
  error: optionalText,
  provider: z.object({ id: optionalText, label: optionalText }).nullish(),
  vars: anyObject.nullish(),
  prompt: z.object({ raw: optionalText, label: optionalText }).nullish().catch(undefined),
  response: z.object({ output: z.unknown().optional(), error: z.unknown().optional() }).nullish(),
  testCase: z.object({ assert: anyList, options: z.object({ provider }).nullish() }).nullish(),
  gradingResult: resultSchema.nullish(),
});
type TestRow = z.infer<typeof rowSchema>;

const runSchema = z.object({ timestamp: optionalText, results: z.array(z.unknown()) });

const JUDGED_BY_MODEL =
  /rubric$|model-graded|factuality$|g-eval$|(?:answer|conversation)-relevance$|context-|goal-success$|select-best$/;
/** Only some judges set `graderError`, and old versions never do. */
const BROKEN_CHECKER = new RegExp(
  `^(?:${[
    "Could not (?:extract JSON|perform remote grading)",
    "Error parsing output",
    "No output$",
    "(?:Moderation )?API (?:call )?error",
    "(?:Model grader|[\\w-]+) produced (?:a )?malformed response",
    "Custom function threw error",
    "(?:Python|Ruby) code execution failed",
    "Search rubric evaluation failed",
    "Invalid (?:regex pattern|select-best verdict)",
    "Webhook error",
  ].join("|")})`,
);

/** These compute their reason from a measurement, so any other words are a provider's, whatever they say. */
const MEASURED =
  /^(?:not-)?(?:similar(?::.*)?|classifier|moderation|answer-relevance|context-(?:faithfulness|recall|relevance))$/;
const MEASUREMENT =
  /^(?:(?:context |maximum )?(?:similarity|distance|faithfulness|recall|relevance|classification)\b.*\d\.\d\d|None of the provided values|(?:No )?moderation flags)/is;
/** A judge's own reason is free text, so there a provider's failure is known only by how it opens. */
const PROVIDER_FAILURE =
  /^(?:\w*(?:Error|Exception):|Error (?:code|calling)\b|(?:HTTP )?(?:40[0-8]|429|5\d\d)(?::| [A-Z])|Rate limit(?:ed| exceeded| reached)|Request (?:failed|timed out)|fetch failed|(?:connect |read |getaddrinfo )?E(?:CONN|TIMEDOUT|NOTFOUND))/;

function partsOf(record: Row): Iterable<RecordPart> {
  if (record.results === undefined) return rowParts(record);
  const run = isRow(record.results) ? record.results : record;
  return checked("promptfoo's results", runSchema, run, function* ({ timestamp, results }) {
    if (results.length === 0) yield { skipped: "a run with no results" };
    for (const row of results) yield* rowParts(row, timestamp);
  });
}

function rowParts(source: unknown, at?: string): Iterable<RecordPart> {
  return checked("a row of promptfoo's results", rowSchema, source, (row) => {
    const proposal = row.id ?? idFrom(source);
    const { provider, vars, response, testCase } = row;
    const made = { at, proposal, maker: provider?.label ?? provider?.id ?? UNNAMED_MAKER, maker_model: provider?.id };
    const given = { input: row.prompt?.raw ?? textOf(vars), tags: tagsOf({ prompt: row.prompt?.label }) };
    const parts = resultsOf(row).entries();
    const outages = outagesIn(resultsOf(row));
    function* verdicts() {
      for (const [index, part] of parts) {
        yield* checked("an assertion's result", resultSchema, part, ({ componentResults, ...result }) => {
          // A set's members are listed again beside it.
          if (componentResults.length > 0) return [{ skipped: "a set of assertions, whose members are read singly" }];
          if (result.assertion?.weight === 0) return [{ skipped: "an assertion of weight 0, which cannot fail" }];
          const judged = { ...checkerOf(result.assertion, testCase?.options?.provider), verdict: verdictOf(result) };
          const isBroken = judged.verdict === "error" || isOutage(result, outages);
          const outcome = isBroken ? { error: result.reason ?? "The grader failed." } : scoreOf(result);
          const record = { ...result, provider, vars, output: response?.output };
          return [
            event(
              { id: `${proposal}:${index}`, ...made, ...given, ...judged, ...outcome, reason: result.reason },
              record,
            ),
          ];
        });
      }
    }
    return orSkipped(verdicts(), hasNoOutput(row) ? "a test whose provider failed" : "a test with no graded assertion");
  });
}

function resultsOf(row: TestRow): unknown[] {
  const { gradingResult: grading, error } = row;
  if (grading?.componentResults.length) return grading.componentResults;
  if (grading?.assertion) return [grading];
  if (grading || !error || hasNoOutput(row)) return [];
  // The model gave an output, and the grader then failed on it.
  const metadata = { graderError: true };
  return (row.testCase?.assert ?? []).map((assertion) => ({ pass: false, reason: error, assertion, metadata }));
}

function hasNoOutput({ response }: TestRow): boolean {
  return Boolean(response?.error) || response?.output === undefined || response.output === null;
}

function checkerOf(assertion: Assertion | null | undefined, defaultJudge?: string) {
  const isModel = JUDGED_BY_MODEL.test(assertion?.type ?? "");
  return {
    checker: assertion?.metric ?? assertion?.type ?? "assertion",
    checker_model: isModel ? (assertion?.provider ?? defaultJudge) : undefined,
  };
}

/** The words in which a test's graders are known to have failed. One that does not say so may share their provider. */
function outagesIn(results: unknown[]): Set<unknown> {
  const failed = results.filter(isRow).filter(({ metadata }) => isRow(metadata) && metadata.graderError);
  return new Set(failed.map(({ reason }) => reason));
}

function isOutage(
  { pass, score, reason, assertion }: Omit<Result, "componentResults">,
  outages: Set<unknown>,
): boolean {
  if (reason === undefined) return false;
  if (outages.has(reason)) return true;
  if (pass || score) return false;
  const type = assertion?.type ?? "";
  return MEASURED.test(type) ? !MEASUREMENT.test(reason) : JUDGED_BY_MODEL.test(type) && PROVIDER_FAILURE.test(reason);
}

function scoreOf({ score }: Pick<Result, "score">) {
  return Number.isFinite(score) ? { score, score_direction: "higher" } : {};
}

function verdictOf({ pass, reason = "", metadata }: Omit<Result, "componentResults">): string {
  if (metadata?.graderError || BROKEN_CHECKER.test(reason)) return "error";
  return pass ? "approve" : "reject";
}
