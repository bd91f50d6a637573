import { z } from "zod";
import { isRow, type Row } from "@/lib/model/rows/columns";
import type { Reader } from "../input/reader";
import { hasKeys } from "./keys";
import {
  anyList,
  anyObject,
  checked,
  event,
  followedBy,
  optionalText,
  orSkipped,
  type RecordPart,
  readRecords,
  textOf,
  UNNAMED_MAKER,
} from "./records";
import { BROKEN, outcomeOf, type ScoreFields } from "./scores";

/** MLflow's assessments: bare, in a trace, or in a page of a trace search. Each feedback is a verdict. */
export const mlflowReader: Reader = {
  name: "mlflow",
  recognises: (head) =>
    hasKeys(head, "assessment_name", "source.source_type") ||
    ["", "info.", "traces.", "traces.info.", "trace.trace_info."].some(
      (under) =>
        hasKeys(head, `${under}assessments.assessment_name`) ||
        hasKeys(head, `${under}trace_location.mlflow_experiment`),
    ),
  read(input, { head }) {
    let hasNextPage = false;
    const read = readRecords(input, head, (record) => {
      hasNextPage = Boolean(record.next_page_token);
      return partsOf(record);
    });
    return followedBy(read, () => (hasNextPage ? [{ skipped: MORE_PAGES }] : []));
  },
};

const MORE_PAGES = "more traces exist than this input holds: it ends before MLflow's last page. Fetch every page";
/** MLflow's own judges, whose yes is always good news. */
const BUILT_IN =
  /^(?:safety|correctness|guidelines|expectations_guidelines|relevance_to_query|retrieval_(?:groundedness|sufficiency))$/;

const traceSchema = z.object({
  trace_id: optionalText,
  request_preview: optionalText.catch(undefined),
  tags: anyObject.nullish().catch(undefined),
  assessments: anyList,
});
type Trace = Partial<z.infer<typeof traceSchema>>;

const assessmentSchema = z.object({
  assessment_id: optionalText,
  assessment_name: z.string().min(1),
  trace_id: optionalText,
  span_id: optionalText,
  source: z.object({ source_type: optionalText, source_id: optionalText }).nullish(),
  create_time: z.union([z.string(), z.number()]).nullish(),
  feedback: z.object({ value: z.unknown().optional(), error: z.unknown().optional() }).nullish(),
  rationale: optionalText,
  error: z.unknown().optional(),
});

function* partsOf(record: Row): Generator<RecordPart> {
  if ("assessment_name" in record) return yield* assessmentParts(record, {});
  const traces = Array.isArray(record.traces) ? record.traces : [record.trace ?? record];
  if (traces.length === 0) yield { skipped: "a page with no traces" };
  for (const each of traces) {
    const info = isRow(each) ? (each.info ?? each.trace_info ?? each) : each;
    const parts = checked("an MLflow trace", traceSchema, info, function* (trace) {
      for (const assessment of trace.assessments) yield* assessmentParts(assessment, trace);
    });
    yield* orSkipped(parts, "a trace with no assessment");
  }
}

function assessmentParts(record: unknown, trace: Trace): Iterable<RecordPart> {
  return checked("an MLflow assessment", assessmentSchema, record, function* (assessment) {
    const { assessment_name: name, source, feedback, span_id } = assessment;
    const error = feedback?.error || assessment.error;
    if (!feedback && !error) return yield { skipped: "an assessment that is no feedback, such as an expectation" };
    const traceId = assessment.trace_id ?? trace.trace_id;
    const fields = {
      id: assessment.assessment_id,
      at: assessment.create_time,
      proposal: traceId && span_id ? `${traceId}:${span_id}` : traceId,
      maker: trace.tags?.["mlflow.traceName"] ?? UNNAMED_MAKER,
      checker: source?.source_type === "HUMAN" ? `${name}:human` : name,
      checker_model:
        source?.source_type === "LLM_JUDGE" && source.source_id !== "default" ? source.source_id : undefined,
      ...(error
        ? { ...BROKEN, error: textOf(isRow(error) ? (error.error_message ?? error) : error) }
        : outcomeIn(name, feedback?.value)),
      reason: assessment.rationale,
      input: trace.request_preview,
    };
    yield event(fields, record as Row);
  });
}

function outcomeIn(name: string, value: unknown): ScoreFields {
  return BUILT_IN.test(name) && (value === "yes" || value === "no") ? { verdict: value } : outcomeOf(value);
}
