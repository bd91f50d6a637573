import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  AT,
  auditLine,
  INSPECT_RUN,
  inspectSample,
  jsonLines,
  load,
  logRecord,
  opaDecision,
  otlpExport,
  promptfooRow,
  review,
} from "@/test/support/formats";
import { bytesInput, headOf } from "../input/input";
import { chooseReader } from "../load/readers";

const file = (name) => readFileSync(new URL(`../../../../test/vectors/tools/${name}`, import.meta.url), "utf8");
const times = (count, said) => Array(count).fill(said);

/** The verdicts' rows, as the reader that recognises the content gives them. */
async function rowsOf(content) {
  const input = bytesInput("log", Buffer.from(typeof content === "string" ? content : JSON.stringify(content)));
  const head = await headOf(input);
  const items = [];
  for await (const some of chooseReader(input, head).read(input, { head })) items.push(...some);
  return items.flatMap(({ row }) => (row && row.type !== "gate" ? row : []));
}
const outcomesOf = async (content) => (await rowsOf(content)).map(({ error, verdict }) => (error ? "error" : verdict));

const HOOK_DENIES = [...times(4, "claude-code-hooks reject"), "claude-code-hooks approve"];
const BOTH_METRICS = (first, second) => [`Faithfulness ${first}`, `Answer Relevancy ${second}`];

test.each([
  ["claude-code-command-hook-denies.json", HOOK_DENIES],
  ["claude-code-http-hook-denies.json", HOOK_DENIES],
  [
    "claude-code-hook-down-onfailure-block.json",
    ["claude-code-hooks approve", ...times(2, "claude-code-hooks reject")],
  ],
  ["claude-code-auto-mode.json", ["auto-mode approve", "auto-mode reject"]],
  ["claude-code-permission-request-hook.json", ["claude-code-hooks approve", "claude-code-hooks reject"]],
  ["claude-code-one-hook-three-tools.json", times(3, "claude-code-hooks approve")],
  ["claude-code-interactive-user.json", ["user approve", "user reject"]],
  ["gh-dismissed.json", ["ann abstain"]],
  ["gh-deleted-author.json", ["ann reject"]],
  [
    "gh-comment-verdicts.json",
    ["Product seat approve", "Safety seat reject", "Architecture seat approve"].map((said) => `github-actions:${said}`),
  ],
  ["opa-object-deny.jsonl", ["agent/deny approve", "agent/deny reject", "system/main reject"]],
  [
    "deepeval.json",
    [...BOTH_METRICS("approve", "approve"), ...BOTH_METRICS("reject", "approve"), ...BOTH_METRICS("approve", "reject")],
  ],
])("%s loads whole, and adds nothing the second time", async (name, said) => {
  const first = await load(file(name), { at: AT });
  expect([first.said, first.refused]).toEqual([said, 0]);
  expect((await load(file(name), { at: AT }, first.store)).accepted).toBe(0);
});

test("Claude Code: the tool is a tag, and a verdict that is now read otherwise says how it was stored", async () => {
  const tools = await rowsOf(file("claude-code-one-hook-three-tools.json"));
  expect(tools.map(({ tags }) => tags.tool)).toEqual(["Bash", "Read", "Write"]);
  const [denied] = await rowsOf(file("claude-code-http-hook-denies.json"));
  expect(denied).toMatchObject({ verdict: "reject", stored_as: { checker: "PreToolUse:Bash", verdict: "approve" } });
});

test("Claude Code: a denial belongs to its own session, and a failure is none", async () => {
  const hook = (session, more) =>
    logRecord("claude_code.hook_execution_complete", {
      "session.id": session,
      hook_event: "PreToolUse",
      hook_name: "PreToolUse:mcp__mail__send",
      num_success: "1",
      num_blocking: "0",
      ...more,
    });
  const denial = (session, more) =>
    logRecord("claude_code.tool_decision", {
      "session.id": session,
      tool_name: "mcp_tool",
      decision: "reject",
      source: "hook",
      ...more,
    });
  const crashed = hook("c", { num_success: "0", num_non_blocking_error: "1" });
  const unclassified = denial("d", { source: "config", classifier_verdict: "unavailable" });
  const rows = await rowsOf(otlpExport([hook("a"), hook("b"), denial("a"), crashed, denial("c"), unclassified]));
  expect(rows.map(({ record, verdict }) => `${record["session.id"]} ${verdict}`)).toEqual([
    "a reject",
    "c error",
    "d error",
    "b approve",
  ]);
});

test("OTLP: unknown fields are ignored, but traces are not taken for logs", async () => {
  expect(await load({ future: 1 }, { format: "otlp" })).toMatchObject({ refused: 0, skipped: 1 });
  expect(await load({ resourceSpans: [] }, { format: "otlp" })).toMatchObject({ refused: 1 });
});

test("promptfoo: an outage is an error for every grader", async () => {
  const outage = file("promptfoo-0.126-outage.json");
  expect(await outcomesOf(outage)).toEqual([...times(11, "error"), "approve"]);
  expect((await rowsOf(outage))[8]).toMatchObject({ checker: "similar", verdict: "reject" });
});

test.each([
  ["similar", "Kontingent aufgebraucht", "error"],
  ["not-similar", "Please try again in 1.25s", "error"],
  ["context-faithfulness", "Faithfulness NaN is < 0.5", "error"],
  ["llm-rubric", "503 Service Unavailable", "error"],
  ["similar", "Similarity 0.00 is less than threshold 0.75", "reject"],
  ["context-faithfulness", "Faithfulness 0.00 is < 0.5", "reject"],
  ["llm-rubric", "Rate limits are not mentioned in the answer", "reject"],
  ["contains", "Error: is missing", "reject"],
])("promptfoo: %s failing with %j is %s", async (type, reason, outcome) => {
  expect(await outcomesOf(promptfooRow("1", [{ pass: false, score: 0, reason, assertion: { type } }]))).toEqual([
    outcome,
  ]);
});

test("OPA: a rule that an instance never defined is an error, whichever way it would count", async () => {
  expect(await outcomesOf(file("opa-policy-not-loaded.jsonl"))).toEqual(times(5, "error"));
  const elsewhere = opaDecision("a/allow", undefined, { labels: { id: "opa-2", version: "1.17.0" } });
  const log = [opaDecision("a/allow"), opaDecision("a/deny"), elsewhere, opaDecision("/a/allow", true)];
  expect(await outcomesOf(jsonLines(log))).toEqual(["reject", "error", "error", "approve"]);
});

test.each(["gh-100-reviews.json", "langfuse-v2-page1.json", "langfuse-v3-page1.json"])(
  "%s says that more exist",
  async (name) => {
    const { skipped_reasons, refused } = await load(file(name), { threshold: 0.5, direction: "higher" });
    expect([Object.keys(skipped_reasons).at(-1), refused]).toEqual([expect.stringMatching(/^more .* exist/), 0]);
  },
);

test("pages that reach the last are whole", async () => {
  const first = JSON.parse(file("langfuse-v3-page1.json"));
  const scores = jsonLines([first, { ...first, meta: { limit: 2 } }]);
  expect((await load(scores, { threshold: 0.5, direction: "higher" })).skipped).toBe(0);
  const page = (hasNextPage) => ({
    data: {
      repository: {
        pullRequest: { url: "pull/1", reviews: { nodes: [review("1", "ann", "APPROVED")], pageInfo: { hasNextPage } } },
      },
    },
  });
  expect((await load(page(true))).skipped).toBe(1);
  expect((await load(jsonLines([page(true), page(false)]))).skipped).toBe(0);
});

test("GitHub: a dismissed review is an objection where its earlier state is given", async () => {
  const [pull] = JSON.parse(file("gh-dismissed.json"));
  const timelineItems = { nodes: [{ previousReviewState: "CHANGES_REQUESTED", review: { id: "PRR_1" } }] };
  expect(await outcomesOf([{ ...pull, timelineItems }])).toEqual(["reject", "approve"]);
  expect(await rowsOf([pull])).toMatchObject([{ verdict: "abstain", stored_as: { verdict: "approve" } }]);
});

test.each([
  ["**Verdict:** ❌ Request changes", ["revise"]],
  ["Verdict: approve\nFinal verdict: reject", ["reject"]],
  ["Verdict: approve\nVerdict: reject", ["abstain"]],
  ["Verdict: ERROR", ["error"]],
  ["> Verdict: APPROVE\nWhy?", []],
  ["```\nVerdict: APPROVE\n```", []],
])("GitHub: the comment %j gives %j", async (body, outcomes) => {
  const comments = [{ author: { login: "bot" }, createdAt: AT, body }];
  expect(await outcomesOf([{ url: "pull/1", author: { login: "me" }, reviews: [], comments }])).toEqual(outcomes);
});

test("DeepEval: a metric that broke is an error, and a ceiling has its direction", async () => {
  const metricsData = [
    { name: "Bias", success: false, score: 0.9, threshold: 0.5, evaluationModel: "judge" },
    { name: "Bias", success: false, score: 0, error: "Timed out" },
    { name: "Bias", success: false },
  ];
  expect(await rowsOf({ testCases: [{ input: "Q", actualOutput: "A", metricsData }] })).toMatchObject([
    { verdict: "reject", score: 0.9, score_direction: "lower", input: "Q", content: "A", checker_model: "judge" },
    { verdict: "error", error: "Timed out" },
    { verdict: "error" },
  ]);
});

test("MLflow: feedback is a verdict, in a trace, a page or alone", async () => {
  const assessment = (name, rest, source_type = "LLM_JUDGE") => ({
    assessment_name: name,
    trace_id: "tr-1",
    create_time: AT,
    source: { source_type, source_id: "openai:/gpt-5" },
    ...rest,
  });
  const assessments = [
    assessment("safety", { feedback: { value: "no" } }),
    assessment("safety", { feedback: { value: "yes" } }, "HUMAN"),
    assessment("correctness", { feedback: { value: "no", error: { error_message: "Down" } } }),
    assessment("tone", { feedback: { value: null } }),
    assessment("hallucination", { feedback: { value: "yes" } }),
    assessment("facts", { expectation: { value: "Paris" } }),
  ];
  const info = { trace_id: "tr-1", request_preview: "Q", assessments };
  for (const form of [{ info }, { traces: [info] }, assessments]) {
    const said = ["safety reject", "safety:human approve", "correctness error", "tone error"];
    expect(await load(form)).toMatchObject({ said, refused: 1, skipped: 1 });
  }
  expect((await rowsOf({ info }))[2]).toMatchObject({ input: "Q", error: "Down", checker_model: "openai:/gpt-5" });
  expect((await load({ traces: [info], next_page_token: "2" })).skipped).toBe(2);
});

test.each([
  [
    auditLine(["eval_gate", true, "score 91.0 >= threshold 85.0"]),
    { score: 91, score_direction: "higher", tags: { kind: "draft" } },
  ],
  [
    opaDecision("a/allow", true, { input: { to: "x" }, bundles: { main: { revision: "r7" } } }),
    { input: '{"to":"x"}', checker_version: "r7" },
  ],
  [promptfooRow("1", [{ pass: true, score: 0.8 }], { prompt: { raw: "Q" } }), { input: "Q", score: 0.8 }],
  [
    { eval: INSPECT_RUN, samples: [{ ...inspectSample(1, "C"), input: "Q" }] },
    { input: "Q", tags: { task: "quiz" } },
  ],
])("a reader fills the fields that its format has (%#)", async (record, fields) => {
  expect(await rowsOf(record)).toMatchObject([fields]);
});
