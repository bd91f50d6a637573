import { z } from "zod";
import type { Row } from "@/lib/model/rows/columns";
import type { Reader } from "../input/reader";
import { hasKeys } from "./keys";
import {
  anyList,
  checked,
  event,
  idFrom,
  optionalText,
  orSkipped,
  type RecordPart,
  readRecords,
  textOf,
  UNNAMED_MAKER,
} from "./records";
import { BROKEN } from "./scores";

/** A DeepEval test run, bare or as its cache wraps it. Each metric of a test case is a verdict. */
export const deepEvalReader: Reader = {
  name: "deepeval",
  recognises: (head) =>
    [
      "testRunData.testCases",
      "testCases.metricsData",
      "testCases.actualOutput",
      "conversationalTestCases.metricsData",
    ].some((path) => hasKeys(head, path)),
  read: (input, { head }) => readRecords(input, head, partsOf),
};

const runSchema = z.object({ testCases: anyList, conversationalTestCases: anyList });

const caseSchema = z.object({
  name: optionalText,
  input: z.unknown().optional(),
  actualOutput: z.unknown().optional(),
  metricsData: anyList,
});

const metricSchema = z.object({
  name: z.string().min(1),
  success: z.boolean().nullish(),
  score: z.number().nullish().catch(undefined),
  threshold: z.number().nullish().catch(undefined),
  reason: optionalText,
  evaluationModel: optionalText,
  error: z.unknown().optional(),
});

function partsOf(record: Row): Iterable<RecordPart> {
  const parts = checked("a DeepEval test run", runSchema, record.testRunData ?? record, function* (run) {
    for (const each of [...run.testCases, ...run.conversationalTestCases]) yield* caseParts(each);
  });
  return orSkipped(parts, "a run with no test cases");
}

function caseParts(source: unknown): Iterable<RecordPart> {
  const parts = checked(
    "a DeepEval test case",
    caseSchema,
    source,
    function* ({ name, input, actualOutput, metricsData }) {
      // Every run names its cases alike, so only the whole case tells one run's from another's.
      const proposal = idFrom(source);
      const made = { proposal, maker: UNNAMED_MAKER, input: textOf(input), content: textOf(actualOutput) };
      for (const [index, each] of metricsData.entries()) {
        yield* checked("a metric's result", metricSchema, each, (metric) => {
          const judged = { checker: metric.name, checker_model: metric.evaluationModel, reason: metric.reason };
          return [
            event(
              { id: `${proposal}:${index}`, ...made, ...judged, ...outcomeIn(metric) },
              { ...metric, test_case: name },
            ),
          ];
        });
      }
    },
  );
  return orSkipped(parts, "a test case with no metric");
}

/** DeepEval marks a metric that broke as failed. */
function outcomeIn({ success, score, threshold, error }: z.infer<typeof metricSchema>) {
  if (error || typeof score !== "number") return { ...BROKEN, error: textOf(error || "The metric gave no score.") };
  if (typeof success !== "boolean") return { verdict: "abstain", score };
  // For some metrics, such as bias, the threshold is a ceiling.
  const isShown = typeof threshold === "number" && score !== threshold;
  const direction = isShown ? (score > threshold === success ? "higher" : "lower") : undefined;
  return { verdict: success ? "approve" : "reject", score, score_direction: direction };
}
