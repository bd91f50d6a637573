import { z } from "zod";
import { evidenceFilter } from "@/lib/evidence/filter";
import { AXES } from "@/lib/independence/axes";
import { DIAGNOSES } from "@/lib/stats/diagnosis";
import { STATUSES } from "@/lib/stats/status";
import { type Report, SEVERITIES } from "./types";

const day = z.iso.date();
const count = z.int().min(0);
const share = z.number().min(0).max(1);
const window = z.object({ from: day, to: day });
const rate = z.object({ rate: share, low: share, high: share }).describe("With its 95% interval");
const verdicts = z.object({ decided: count, disagreed: count, undecided: count });
const level = z.literal([0, 1, 2]).nullable();
const trials = { bad: count, caught: count, good: count, false_rejections: count };

const alarm = z.object({
  open: z.boolean(),
  since: day.nullable(),
  spans: z.array(z.object({ opened: day, cleared: day.nullable() })),
});

const floor = {
  status: z.enum(STATUSES),
  floor: share.nullable(),
  verdicts,
  disagreement: rate.nullable(),
  p_value: share.nullable(),
  verdicts_needed: count.nullable(),
  last_90_days: z.object({ verdicts, disagreement: rate.nullable() }).nullable(),
  alarm,
  last_active: day.nullable(),
};

const axis = z.object({
  level,
  declared: level,
  declared_only: z.boolean(),
  reasons: z.array(z.string()),
  remedy: z.string().nullable(),
});

const pair = z.object({
  maker: z.string(),
  checker: z.string(),
  configured: z.boolean(),
  claims: z.object({ error_rate: share, catch_rate: share }).nullable(),
  diagnosis: z.enum(DIAGNOSES),
  ...floor,
  implied_ceiling: share.nullable(),
  catch_alarm: alarm,
  canaries: z.object({
    ...trials,
    inconclusive: count,
    unanswered: count,
    undecided_bad: count,
    withdrawn: count,
    catch: rate.nullable(),
    checker_version: z.string().nullable(),
  }),
  labels: z.object({
    ...trials,
    method: z.enum(["census", "stratified"]).nullable(),
    catch: z.object({ rate: share.nullable(), low: share, high: share }).nullable(),
    error: rate.nullable(),
    false_rejection: rate.nullable(),
    why_not: z.string().nullable(),
  }),
  corrected_error: rate.nullable(),
  corrected_error_why_not: z.string().nullable(),
  expected_escapes: z.number().nullable(),
  independence: z.object({ score: count, weakest: z.enum(AXES), axes: z.record(z.enum(AXES), axis) }),
});

const panel = z.object({
  id: z.string(),
  name: z.string().nullable(),
  needs: count.nullable(),
  source: z.enum(["labels", "canaries"]),
  bad: count,
  missed_by_all: count,
  expected: z.number(),
  effective_checkers: z.number().nullable(),
  seats: z.array(z.object({ checker: z.string(), missed: count, caught_alone: count })),
});

const gate = z.object({
  gate: z.string(),
  decisions: z.object({ allowed: count, refused: count, to_owner: count, dry_runs: count }),
  frozen: z.boolean().nullable(),
  reconciled_through: day.nullable(),
});

const about = { kind: z.string(), subject: z.string() };

const check = z.object({
  ...about,
  result: z.enum(["passed", "failed", "not_checkable"]),
  checked: count,
  missing: z.string().optional(),
});

const finding = z.object({
  ...about,
  group: z.string().optional(),
  severity: z.enum(SEVERITIES),
  count,
  events: z.array(count),
  evidence: evidenceFilter,
  summary: z.string(),
  next: z.string(),
  pages: z.boolean(),
  maker: z.string().optional(),
  checker: z.string().optional(),
});

/** The report, for the OpenAPI document. types.ts says what its fields mean. */
export const reportSchema = z.object({
  window,
  sample_window: window,
  timezone: z.string(),
  retracted: count,
  pairs: z.array(pair),
  checkers: z.array(z.object({ checker: z.string(), makers: z.array(z.string()), ...floor })),
  panels: z.array(panel),
  gates: z.array(gate),
  checks: z.array(check),
  findings: z.array(finding),
}) satisfies z.ZodType<Report>;
