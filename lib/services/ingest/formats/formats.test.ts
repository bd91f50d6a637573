import { expect, test } from "vitest";
import {
  AT,
  auditLine,
  jsonLines,
  langfuseScore,
  load,
  logRecord,
  opaDecision,
  otlpExport,
  promptfooRow,
  review,
} from "@/test/support/formats";

test("deploy-kit: a pass-through is no approval, a broken scorer no rejection, a failed delivery no refusal", async () => {
  const { said, gates, skipped } = await load(
    jsonLines([
      auditLine(["policy", true, "kind 'draft' approved"], ["executor", false, "executor raised OSError"]),
      auditLine(["command_guard", true, "not a shell action; not inspected"], ["eval_gate", false, "score nan < 85"]),
      auditLine(["eval_gate", false, "scorer raised KeyError: 'x'; failing closed"]),
      auditLine(["policy", false, "kind 'draft' denied by policy"]),
      auditLine(["policy", false, "kind 'draft' requires approval but no approver is configured"]),
    ]),
  );
  expect(said).toEqual(["approver approve", "eval_gate error", "eval_gate error", "policy reject", "approver error"]);
  expect(gates.map(({ decision }) => decision)).toEqual(["allow", "refuse", "refuse", "refuse", "refuse"]);
  expect(skipped).toBe(1);
});

test("deploy-kit: identical lines are two attempts, and a grown copy adds only the third", async () => {
  const line = auditLine(["policy", true, "kind 'draft' allowed by policy"]);
  const mapping = { map: { maker: "record.action.metadata.agent" } };
  const { store, verdicts } = await load(jsonLines([line, line]), mapping);
  expect(new Set(verdicts.map(({ proposal }) => proposal)).size).toBe(2);
  expect(verdicts[0].maker).toBe("mailer");
  expect(await load(jsonLines([line, line, line]), mapping, store)).toMatchObject({ accepted: 2, duplicate: 4 });
});

test.each([
  ["allow", true, "approve"],
  ["allow", "false", "reject"],
  ["allow", undefined, "reject"],
  ["deny", true, "reject"],
  ["deny", undefined, "approve"],
  ["deny", [], "approve"],
  ["violation", [{ msg: "no" }], "reject"],
  ["all", { allow: true, deny: ["no"] }, "reject"],
  ["all", { allowed: true }, "approve"],
  ["other", undefined, "abstain"],
  ["is_spam", true, undefined],
  ["all", { allow: "maybe", deny: [] }, undefined],
])("OPA: %s giving %j is %s", async (rule, result, verdict) => {
  // An answer elsewhere in the log shows that the policy had loaded.
  const answered = result === undefined ? [opaDecision(`mail/${rule}`, "skip", { decision_id: "answered" })] : [];
  const { said, refused } = await load([opaDecision(`/mail/${rule}`, result), ...answered]);
  if (result === undefined) said.pop();
  expect([said, refused]).toEqual(verdict ? [[`mail/${rule} ${verdict}`], 0] : [[], 1]);
});

test("OPA: an error or a hidden result is no verdict, and a decision can be read as a gate's", async () => {
  const broken = opaDecision("a/deny", undefined, { error: { code: "eval_conflict_error" } });
  const hidden = opaDecision("b/deny", undefined, { erased: ["/result"] });
  expect(await load([broken, hidden])).toMatchObject({ said: ["a/deny error"], refused: 1 });
  const { gates } = await load([opaDecision("a/allow", true), broken], { type: "gate" });
  expect(gates.map(({ decision }) => decision)).toEqual(["allow", "refuse"]);
});

test("promptfoo: a broken judge is an error however it shows, and its headers are not kept", async () => {
  const assertion = { type: "llm-rubric", provider: { id: "judge" } };
  const judged = (result) => [{ pass: false, assertion, ...result }];
  const results = [
    promptfooRow("1", judged({ reason: "Rude", metadata: { http: { headers: "a-cookie" } } })),
    promptfooRow("2", judged({ metadata: { graderError: true } })),
    promptfooRow("3", judged({ reason: "Could not extract JSON from llm-rubric response" })),
    promptfooRow("4", [], { gradingResult: null, error: "No API key", testCase: { assert: [assertion] } }),
    promptfooRow("5", [], { gradingResult: null, error: "Down", response: { error: "Down" } }),
    promptfooRow("6", [{ pass: true, assertion: { type: "contains", weight: 0 } }]),
  ];
  const { verdicts, skipped } = await load({ evalId: "e", results: { version: 3, timestamp: AT, results } });
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["reject", "error", "error", "error"]);
  expect(verdicts[0]).toMatchObject({ id: "1:0", proposal: "1", maker: "openai:gpt-5", checker_model: "judge" });
  expect(verdicts[0].raw).not.toContain("a-cookie");
  expect(skipped).toBe(2);
});

test("Langfuse: a number or a boolean needs a direction, and a category is read by its label", async () => {
  const data = [
    langfuseScore("1", "NUMERIC", 0),
    langfuseScore("2", "BOOLEAN", true),
    langfuseScore("3", "CATEGORICAL", 0, { stringValue: "fail" }),
    langfuseScore("4", "TEXT", "pass"),
  ];
  expect(await load({ data })).toMatchObject({ said: ["tone:eval reject"], refused: 2, skipped: 1 });
  const { verdicts } = await load({ data }, { threshold: 0.5, direction: "lower" });
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["approve", "reject", "reject"]);
});

test("Langfuse: the API, the table export and the bucket export hold the same score", async () => {
  const mapping = { threshold: 1, direction: "higher", timezone: "Asia/Tokyo" };
  const { store, accepted } = await load({ data: [langfuseScore("1", "BOOLEAN", true, { comment: "a\nb" })] }, mapping);
  expect(accepted).toBe(1);
  const table = `id,traceId,timestamp,source,name,dataType,value,stringValue,comment
"1","trace-1","""${AT}""","EVAL","tone","BOOLEAN","1","True","a\nb"\n`;
  const bucket = { id: "1", trace_id: "trace-1", name: "tone", source: "EVAL", data_type: "BOOLEAN", value: 1 };
  for (const form of [table, { ...bucket, comment: "a\nb", timestamp: "2026-03-02 10:00:00.000000" }]) {
    expect(await load(form, mapping, store)).toMatchObject({ accepted: 0, duplicate: 1, refused: 0 });
  }
});

test("GitHub: what `gh pr list` prints", async () => {
  const url = "https://github.com/o/r/pull/1";
  const reviews = [
    review("a", "lint[bot]", "CHANGES_REQUESTED"),
    review("b", "", "APPROVED"),
    review("c", "x", "COMMENTED"),
  ];
  const pulls = [{ author: { login: "app/coder" }, url, reviews }, { reviews: [] }, { latestReviews: [] }];
  const { said, verdicts, skipped, problems } = await load(pulls);
  expect(said).toEqual(["lint reject", "ghost approve"]);
  expect(verdicts[0]).toMatchObject({ id: "a", maker: "coder", proposal: url });
  expect([skipped, problems]).toEqual([2, [expect.objectContaining({ message: expect.stringMatching(/Ask gh/) })]]);
});

test("Claude Code: hooks are judged by their counts, and the user's address is dropped", async () => {
  const hook = (counts) =>
    logRecord("claude_code.hook_execution_complete", {
      hook_event: "PreToolUse",
      hook_name: "hook",
      num_success: "1",
      num_blocking: "0",
      ...counts,
    });
  const decided = (source) =>
    logRecord("claude_code.tool_decision", { decision: "reject", source, "user.email": "a@example.com" });
  const hooks = [hook({}), hook({ num_blocking: "1" }), hook({ num_cancelled: "1" })];
  const { said, gates } = await load(otlpExport([...hooks, ...["hook", "user_reject", "user_abort"].map(decided)]));
  expect(said).toEqual([
    "claude-code-hooks reject",
    "claude-code-hooks error",
    "user reject",
    "claude-code-hooks approve",
    "user abstain",
  ]);
  expect(gates.map(({ decision }) => decision)).toEqual(["refuse", "refuse", "refuse"]);
  expect(JSON.stringify(gates)).not.toContain("example.com");
});

test("GenAI evaluations: a failed one stays an error when verdicts are taken from the score", async () => {
  const evaluation = (value, more) =>
    logRecord("gen_ai.evaluation.result", {
      "gen_ai.evaluation.name": "toxic",
      "gen_ai.evaluation.score.label": "yes",
      "gen_ai.evaluation.score.value": value,
      ...more,
    });
  const logs = otlpExport([evaluation(0.9), evaluation(0, { "error.type": "timeout" }), evaluation("NaN")]);
  expect(await load(logs)).toMatchObject({ said: ["toxic error", "toxic error"], refused: 1 });
  const { said } = await load(logs, { map: { verdict: "score" }, threshold: 0.5, direction: "lower" });
  expect(said).toEqual(["toxic reject", "toxic error", "toxic error"]);
});

test("our own rows stay ours, whatever other fields they carry", async () => {
  const row = { ...opaDecision("a/allow", true), at: AT, maker: "m", checker: "c", verdict: "reject" };
  expect((await load(row)).said).toEqual(["c reject"]);
});

test("ids that are made from a record never change", async () => {
  const { gates } = await load(auditLine());
  expect(gates[0].id).toMatchInlineSnapshot(`"c057a5414a9e9b06593f0f19-1"`);
  const { verdicts } = await load(promptfooRow(undefined, [{ pass: true }]), { at: AT });
  expect(verdicts[0].id).toMatchInlineSnapshot(`"34413eec1bdf938edde85682:0"`);
});
