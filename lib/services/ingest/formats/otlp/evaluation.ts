import { z } from "zod";
import { checked, event, idFrom, optionalText, type RecordPart, textOf, UNNAMED_MAKER } from "../records";
import { BROKEN, outcomeOf, type ScoreFields } from "../scores";
import type { LogEvent } from "./messages";

const evaluationSchema = z.object({
  "gen_ai.evaluation.name": z.string().min(1),
  "gen_ai.evaluation.score.label": z.unknown().optional(),
  "gen_ai.evaluation.score.value": z.unknown().optional(),
  "gen_ai.evaluation.explanation": optionalText,
  "gen_ai.response.id": optionalText,
  "error.type": z.unknown().optional(),
});

/** `gen_ai.evaluation.result`, of OpenTelemetry's conventions for generative AI. */
export function evaluationParts({ time, traceId, spanId, attributes, resource }: LogEvent): Iterable<RecordPart> {
  return checked("an evaluation event", evaluationSchema, attributes, function* (evaluation) {
    const checker = evaluation["gen_ai.evaluation.name"];
    const response = evaluation["gen_ai.response.id"];
    const proposal = response ?? (traceId && spanId && `${traceId}:${spanId}`);
    const fields = {
      // With no proposal there is no id either: several evaluations can share a millisecond.
      id: proposal && idFrom(traceId, spanId, response, checker, time),
      at: time,
      proposal,
      maker: resource["service.name"] ?? UNNAMED_MAKER,
      checker,
      ...outcomeIn(evaluation),
      reason: evaluation["gen_ai.evaluation.explanation"],
    };
    const record = { ...attributes, trace_id: traceId, span_id: spanId };
    yield event(fields, { ...record, resource }, JSON.stringify(record));
  });
}

function outcomeIn(evaluation: z.infer<typeof evaluationSchema>): ScoreFields {
  if (evaluation["error.type"]) return { ...BROKEN, error: textOf(evaluation["error.type"]) };
  const label = evaluation["gen_ai.evaluation.score.label"];
  const value = evaluation["gen_ai.evaluation.score.value"];
  const byValue = outcomeOf(value);
  if (label === undefined || label === "" || (value !== undefined && byValue === BROKEN)) return byValue;
  return { verdict: outcomeOf(label).verdict, score: value };
}
