import { z } from "zod";
import { DIAGNOSES } from "@/lib/stats/diagnosis";
import { STATUSES } from "@/lib/stats/status";
import { FINDING_KINDS } from "./catalogue/findings";
import { SEVERITIES } from "./catalogue/problem";
import { STATE_NAMES } from "./catalogue/states";
import { AXES, BASES } from "./config/axes";
import { evidenceFilter } from "./evidence-filter";

const day = z.iso.date();
const total = z.int().min(0);
const share = z.number().min(0).max(1);
const days = z.object({ from: day, to: day });
const interval = z.object({ rate: share, low: share, high: share }).describe("With its 95% interval");
const level = z.literal([0, 1, 2]).nullable().describe("Shared, partial, separate, or unknown");

const verdictCounts = z.object({ decided: total, disagreed: total, undecided: total });
export type VerdictCounts = z.infer<typeof verdictCounts>;

const alarm = z
  .object({
    open: z.boolean(),
    since: day.nullable().describe("The day on which it opened"),
    began: day.nullable().describe("The likeliest first day of the fall"),
    spans: z.array(z.object({ began: day, opened: day, cleared: day.nullable(), accepted: z.boolean().optional() })),
  })
  .describe("As it stood at the window's end, with every span since the start of history");

const state = z.enum(STATE_NAMES).describe("At the window's end, however long the window is");

/** Observed disagreement, held against a floor. */
const floorFigures = z.object({
  status: z.enum(STATUSES),
  floor: share.nullable(),
  verdicts: verdictCounts,
  disagreement: interval.nullable(),
  p_value: share.nullable().describe("The chance of so few rejections at the floor, where the rate is under it"),
  verdicts_needed: total.nullable().describe("Given only where the status is `insufficient`, like `last_90_days`"),
  last_90_days: z.object({ verdicts: verdictCounts, disagreement: interval.nullable() }).nullable(),
  alarm,
  drop_alarm: alarm.extend({ usual_rate: share.nullable().describe("Half of it is this alarm's floor") }),
  last_active: day.nullable().describe("The last day with a verdict, up to the window's end"),
});
export type FloorReport = z.infer<typeof floorFigures>;

const trialCounts = z.object({ bad: total, caught: total, good: total, false_rejections: total });
export type TrialCounts = z.infer<typeof trialCounts>;

const canaries = trialCounts
  .extend({
    inconclusive: total,
    unanswered: total,
    undecided_bad: total.describe("Known-bad canaries that were sent and never decided. Any of them may be a miss."),
    withdrawn: total.describe("Trials left out, since the owner withdrew their canaries as unfair"),
    catch: interval.nullable(),
    checker_version: z.string().nullable(),
  })
  .describe("In the sample window, for the version of the checker in force at its end");
export type CanaryFigures = z.infer<typeof canaries>;

const labels = trialCounts.extend({
  method: z.enum(["census", "stratified"]).nullable(),
  catch: z.object({ rate: share.nullable(), low: share, high: share }).nullable(),
  error: interval.nullable(),
  false_rejection: interval.nullable(),
  why_not: z.string().nullable(),
});
export type LabelFigures = z.infer<typeof labels>;

const axis = z.object({
  level,
  declared: level.describe("The level that the config alone gives"),
  basis: z
    .enum(BASES)
    .nullable()
    .describe(
      "What the level rests on. A declared level stays `declared` where the logs merely show nothing against it.",
    ),
  at_most: level.describe("The highest level that what was seen allows. Null where nothing seen limits it."),
  declared_only: z.boolean().describe("The level is known, but no log could test it"),
  reasons: z.array(z.string()),
  remedy: z.string().nullable().describe("The one change that would raise the level"),
});
export type AxisResult = z.infer<typeof axis>;

const independence = z.object({
  score: total.describe("The sum of the known levels"),
  out_of: total.describe("Two for each axis whose level is known"),
  weakest: z.enum(AXES),
  axes: z.record(z.enum(AXES), axis),
});
export type Independence = z.infer<typeof independence>;

const measures = z.object({
  verdicts: verdictCounts,
  disagreement: interval.nullable(),
  canaries,
  labels,
  scope: z
    .object({ verdicts: days.nullable(), labels: days.nullable(), canaries: evidenceFilter.nullable() })
    .describe("What each count covers, as an evidence filter. Null where that is no day at all."),
});
export type Measures = z.infer<typeof measures>;

/** A stretch of a pair's history in which its checker stayed the same. */
const stint = z.object({
  since: day.nullable().describe("Null for a period that runs from the start of history"),
  cause: z.enum(["model", "version", "alarm"]).nullable(),
  change: z.object({ from: z.string(), to: z.string() }).nullable().describe("The model or version before and after"),
  ...measures.shape,
});
export type Stint = z.infer<typeof stint>;

const recentRates = measures.pick({ verdicts: true, disagreement: true }).extend({
  days: days.nullable().describe("Its last 7 days with verdicts, or more where those say too little"),
  status: z.enum(STATUSES),
  floor: share.nullable(),
  p_value: share.nullable(),
  latest: z
    .object({ days, verdicts: total, disagreed: total, undecided: total, errors: total, failing: z.boolean() })
    .describe("Its latest verdicts, and whether too many of them are undecided"),
});
export type RecentRates = z.infer<typeof recentRates>;

const sourceGap = z.object({
  source: z.string().describe("For held rows, their key"),
  cause: z.enum(["unfinished_import", "refused_rows", "held_rows"]),
});
export type SourceGap = z.infer<typeof sourceGap>;

const recent = z.object({
  ...measures.shape,
  ...recentRates.shape,
  last_change: z
    .object({
      day,
      role: z.enum(["maker", "checker"]),
      what: z.enum(["model", "version"]),
      from: z.string(),
      to: z.string(),
    })
    .nullable()
    .describe("A change in or shortly before those days, which may explain them"),
  claimed_on: day.nullable().describe("The day of a dated claim, where the trials before it are left out"),
  rejects_everything: z.boolean(),
  may_be_failures: z.boolean().describe("Whether its source cannot tell some of its rejections from failures"),
  surge: z.boolean().describe("Whether most of its latest verdicts are rejections, at over twice its usual rate"),
  failing_models: z
    .array(
      z.object({
        field: z.enum(["checker_model", "checker_version"]),
        name: z.string(),
        days,
        verdicts: verdictCounts,
      }),
    )
    .describe(
      "Of models or versions that run side by side, those whose own floor alarm is open, with their counts since the fall",
    ),
  silence: z
    .object({ since: z.iso.datetime().nullable(), limit_ms: total })
    .nullable()
    .describe("Set where it is silent"),
  caps: z.array(z.enum(FINDING_KINDS)).describe("The findings that hold an axis at 0"),
  seats: z.array(z.object({ checker: z.string(), state })).describe("A declared panel's"),
  gaps: z.array(sourceGap).describe("Sources of its verdicts that have not loaded in full"),
  repeats: z.boolean().describe("Whether most of its last 7 days' verdicts reuse a proposal id"),
});
export type Recent = z.infer<typeof recent>;

const pair = z.object({
  maker: z.string(),
  checker: z.string(),
  state,
  configured: z.boolean().describe("Whether the config lists this pair, as opposed to its being found in the logs"),
  claims: z.object({ error_rate: share, catch_rate: share }).nullable().describe("In force at the window's end"),
  diagnosis: z.enum(DIAGNOSES),
  ...floorFigures.shape,
  implied_ceiling: share.nullable().describe("The most that the checker can be catching, if the maker errs as claimed"),
  catch_alarm: alarm,
  canaries,
  labels,
  current: stint.describe("The period since the checker's last change or alarm, within the window"),
  before: stint.nullable().describe("The period before it"),
  recent: recent.describe("What `state` and `diagnosis` rest on: the end of `current`, whatever the window"),
  go_back: z.string().optional().describe("The advice to return to `current.change.from`, where that did better"),
  corrected_error: interval.nullable(),
  corrected_error_why_not: z.string().nullable(),
  expected_escapes: z.number().nullable(),
  escapes_error_rate: z.enum(["corrected", "claimed"]).nullable().describe("Which error rate `expected_escapes` uses"),
  independence,
});
export type PairReport = z.infer<typeof pair>;

const checker = z.object({
  checker: z.string(),
  makers: z.array(z.string()),
  state: state.describe("The worst of `pooled_state` and its pairs' states"),
  pooled_state: state.nullable().describe("What is wrong with all its verdicts taken together, if anything"),
  ...floorFigures.shape,
  recent: recentRates,
});
export type CheckerReport = z.infer<typeof checker>;

/** What several checkers made of the bad proposals, or the known-bad canaries, that all of them decided. */
const panel = z.object({
  id: z.string().describe("Unique in a report. The evidence filter's `panel`."),
  name: z.string().nullable().describe("Null, like `needs`, for a panel that was found in the logs"),
  needs: total.nullable(),
  state: state.describe("The worst state of its members and, if it is declared, of its own verdicts"),
  source: z.enum(["labels", "canaries"]),
  bad: total,
  missed_by_all: total,
  expected: z.number().describe("How many all would miss if their misses were independent"),
  weighted: z.boolean().describe("Whether labels were weighted, since only some proposals have one. Counts never are."),
  missed_by_all_share: share.nullable(),
  effective_checkers: z.number().nullable(),
  seats: z.array(
    z.object({
      checker: z.string(),
      state,
      missed: total,
      caught_alone: total,
      catch: labels.shape.catch,
      false_rejection: interval.nullable(),
      balanced_accuracy: share.nullable(),
    }),
  ),
});
export type PanelReport = z.infer<typeof panel>;

const gate = z.object({
  gate: z.string(),
  decisions: z
    .object({ allowed: total, refused: total, to_owner: total, dry_runs: total })
    .describe("`allowed` and `refused` are of external sends"),
  frozen: z.boolean().nullable().describe("At the window's end. Null where the gate logs no freezes."),
  reconciled_through: day.nullable().describe("The last day in the window that both its log and the sends reach"),
});
export type GateReport = z.infer<typeof gate>;

const about = { kind: z.enum(FINDING_KINDS), subject: z.string() };

/** A check that could not run must never look clean, so each says which of three things happened. */
const check = z.object({
  ...about,
  result: z.enum(["passed", "failed", "not_checkable"]),
  checked: total.describe("How many events it looked at"),
  missing: z.string().optional().describe("What the log lacks, where this test could not run"),
});
export type Check = z.infer<typeof check>;

const finding = z
  .object({
    ...about,
    group: z.string().optional().describe("Tells apart the recurring bypasses of one gate"),
    severity: z.enum(SEVERITIES),
    count: total.describe("The number of events that `evidence` opens"),
    events: z.array(total).describe("The numbers of the first 100. Empty where they are simply a pair's verdicts."),
    evidence: evidenceFilter,
    summary: z.string(),
    next: z.string(),
    pages: z.boolean().describe("Whether it should raise an alert now"),
    maker: z.string().optional(),
    checker: z.string().optional(),
  })
  .describe("`kind`, `subject` and `group` together are unique in a report");
export type Finding = z.infer<typeof finding>;

/** The one report that pages, the API, the CLI, alerts and bundles all show. Its fields are public: add, never rename. */
export const reportSchema = z.object({
  window: days,
  sample_window: days.describe("What canaries and labels cover: the window, or the 90 days that end with it if longer"),
  timezone: z.string(),
  retracted: total.describe("Events in the window that were retracted, and so are in no figure or finding"),
  pairs: z.array(pair).describe("Worst first"),
  checkers: z.array(checker).describe("Each checker that has several makers, with all of them together"),
  panels: z.array(panel).describe("Checkers that judge the same proposals, declared as a panel or not"),
  gates: z.array(gate),
  checks: z.array(check),
  findings: z.array(finding).describe("Worst first"),
});
export type Report = z.infer<typeof reportSchema>;
