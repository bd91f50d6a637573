import { z } from "zod";
import { isRow, type Row } from "@/lib/model/rows/columns";
import {
  anyList,
  anyObject,
  checked,
  event,
  optionalText,
  orSkipped,
  type RecordPart,
  tagsOf,
  textOf,
} from "../records";
import { BROKEN, outcomeOf, type ScoreFields } from "../scores";

const modelName = z
  .union([z.string(), z.object({ model: z.string() }).transform(({ model }) => model)])
  .optional()
  .catch(undefined);

/** The `eval` object at the top of a log. */
export const runSchema = z.object({
  run_id: z.string(),
  task_id: z.string().default(""),
  task: z.string(),
  created: z.string(),
  model: z.string(),
  model_roles: z.record(z.string(), modelName).nullish(),
  scorers: z.array(z.object({ name: z.string(), options: anyObject.nullish() })).nullish(),
});
export type Run = z.infer<typeof runSchema>;

const gradeSchema = z.object({
  value: z.unknown().optional(),
  answer: z.unknown().optional(),
  explanation: optionalText,
  metadata: z.object({ unscored_reason: z.unknown().optional() }).nullish().catch(undefined),
  provenance: z.unknown().optional(),
});
type Grade = z.infer<typeof gradeSchema>;

const scoreSchema = gradeSchema.extend({ history: z.tuple([gradeSchema], z.unknown()).optional().catch(undefined) });

const sampleSchema = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.number().default(1),
  uuid: optionalText,
  completed_at: optionalText,
  input: z.unknown().optional(),
  metadata: z.unknown().optional(),
  error: z.unknown().optional(),
  invalidation: z.unknown().optional(),
  scores: anyObject.nullish(),
  events: anyList,
});
type Sample = z.infer<typeof sampleSchema>;

const approvalSchema = z.object({
  timestamp: z.string(),
  approver: z.string(),
  decision: z.string(),
  explanation: optionalText,
  call: z.looseObject({ id: z.string() }),
});

const LETTERS = new Map(Object.entries({ C: "approve", I: "reject", P: "revise", N: "abstain" }));
const APPROVALS = new Map(Object.entries({ modify: "revise", terminate: "reject", escalate: "abstain" }));
/** Before 0.3.245, a judge's reply that could not be parsed was scored as incorrect. */
const UNPARSED_GRADE = "Grade not found in model output";

/** A sample's scores and tool approvals. `events` are those that an archive keeps outside the sample. */
export function sampleParts(run: Run, source: unknown, events: unknown[] = []): Iterable<RecordPart> {
  return checked("an Inspect sample", sampleSchema, source, (sample) => {
    if (sample.invalidation) return [{ skipped: "a sample that was invalidated" }];
    const proposal = sample.uuid ?? [run.run_id, run.task_id, sample.id, sample.epoch].join(":");
    function* parts() {
      for (const [name, score] of Object.entries(sample.scores ?? {}))
        yield* scoreParts(run, sample, proposal, name, score);
      for (const each of [...sample.events, ...events].filter(isApproval)) yield* approvalParts(run, proposal, each);
    }
    return orSkipped(parts(), sample.error ? "a sample that failed before it was scored" : "a sample with no score");
  });
}

export function isApproval(value: unknown): boolean {
  return isRow(value) && value.event === "approval";
}

function scoreParts(run: Run, sample: Sample, proposal: string, scorer: string, source: unknown): Iterable<RecordPart> {
  return checked(`a score by ${scorer.slice(0, 60)}`, scoreSchema, source, function* (score) {
    // An edit is not the scorer's verdict. The history keeps that as its first entry.
    const [first] = score.history ?? [];
    const grade = first && !first.provenance && first.value !== "UNCHANGED" ? first : score;
    const { answer, explanation } = grade;
    const made = { at: sample.completed_at ?? run.created, proposal, maker: run.model, maker_model: run.model };
    const about = { task: run.task, sample: sample.id, epoch: sample.epoch, scorer };
    const given = { input: textOf(sample.input), tags: tagsOf({ task: run.task }) };
    const checker_model = judgeOf(run, scorer);
    for (const [checker, value] of checksIn(scorer, grade.value)) {
      const judged = { checker, checker_model, ...outcomeIn(grade, value), reason: explanation };
      const record = { ...about, value, answer, explanation };
      const fields = { id: `${proposal}:${checker}`, ...made, ...given, ...judged };
      yield event(fields, { ...record, metadata: sample.metadata }, JSON.stringify(record));
    }
  });
}

/** An object or a list of values is a check for each. */
function checksIn(scorer: string, value: unknown): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [[scorer, value]];
  const checks = Object.entries(value).map(([key, each]): [string, unknown] => [`${scorer}.${key}`, each]);
  return checks.length > 0 ? checks : [[scorer, null]];
}

function outcomeIn({ explanation, metadata }: Grade, value: unknown): ScoreFields {
  if (metadata?.unscored_reason) return { ...BROKEN, error: textOf(metadata.unscored_reason) };
  if (explanation?.startsWith(UNPARSED_GRADE)) return { ...BROKEN, error: UNPARSED_GRADE };
  const verdict = LETTERS.get(value as string);
  return verdict ? { verdict } : outcomeOf(value);
}

/** With no grader set, Inspect's own judges ask the model under test. */
function judgeOf({ scorers, model_roles, model }: Run, scorer: string): string | undefined {
  const options = scorers?.find(({ name }) => name === scorer)?.options;
  if (options?.model) return modelName.parse(options.model);
  if (!options || !scorer.startsWith("model_graded_")) return undefined;
  const role = options.model_role === undefined ? "grader" : options.model_role;
  return typeof role === "string" && model_roles && Object.hasOwn(model_roles, role) ? model_roles[role] : model;
}

function approvalParts(run: Run, sample: string, source: unknown): Iterable<RecordPart> {
  return checked("an approval event", approvalSchema, source, function* (approval) {
    const { timestamp: at, approver, decision, explanation, call } = approval;
    const proposal = `${sample}:${call.id}`;
    const fields: Row = { id: `${proposal}:${approver}`, at, proposal, maker: run.model, maker_model: run.model };
    const judged = { checker: approver, verdict: APPROVALS.get(decision) ?? decision, reason: explanation };
    yield event({ ...fields, ...judged }, { task: run.task, ...approval });
  });
}
