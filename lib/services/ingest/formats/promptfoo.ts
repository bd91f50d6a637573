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
    const parts = resultsOf(row).entries();
    function* verdicts() {
      for (const [index, part] of parts) {
        yield* checked("an assertion's result", resultSchema, part, ({ componentResults, ...result }) => {
          // A set's members are listed again beside it.
          if (componentResults.length > 0) return [{ skipped: "a set of assertions, whose members are read singly" }];
          if (result.assertion?.weight === 0) return [{ skipped: "an assertion of weight 0, which cannot fail" }];
          const judged = { ...checkerOf(result.assertion, testCase?.options?.provider), verdict: verdictOf(result) };
          const record = { ...result, provider, vars, output: response?.output };
          return [event({ id: `${proposal}:${index}`, ...made, ...judged, reason: result.reason }, record)];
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

function verdictOf({ pass, reason = "", metadata }: Omit<Result, "componentResults">): string {
  if (metadata?.graderError || BROKEN_CHECKER.test(reason)) return "error";
  return pass ? "approve" : "reject";
}
