import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { answerIn } from "./answer";
import { answerInCompletion } from "./completion";

describe("a program's reply", () => {
  it.each([
    ['{"verdict":"approve"}', "approve"],
    ['{"verdict":"REJECTED","reason":"no"}', "reject"],
    ['{"verdict":"changes requested"}', "revise"],
    ['{"verdict":false}', "reject"],
    ['loading rules\n{"verdict":"deny"}\n', "reject"],
    ["\uFEFFpass\r\n", "approve"],
    ["INCORRECT", "reject"],
    ["", "inconclusive"],
    ["{}", "inconclusive"],
    ['{"verdict":null}', "inconclusive"],
    ['{"verdict":0}', "inconclusive"],
    ['{"verdict":"maybe"}', "inconclusive"],
    ['{"verdict":"error"}', "inconclusive"],
    ['{"verdict":"abstain"}', "inconclusive"],
    ['[{"verdict":"reject"}]', "inconclusive"],
    ["FAIL: could not reach the model", "inconclusive"],
  ])("%j is %s", (reply, outcome) => {
    expect(answerIn(reply, {}, "program").outcome).toBe(outcome);
  });

  it("is read at a dotted field, with its reason", () => {
    const reply = '{"result":{"allow":false},"reason":"too dear"}';
    expect(answerIn(reply, { field: "result.allow" }, "program")).toEqual({ outcome: "reject", reason: "too dear" });
  });

  it("is never a verdict once it is cut short", () => {
    const whole = JSON.stringify(
      { checks: { verdict: "reject" }, verdict: "reject", reason: "Verdict: REJECT. Bad." },
      null,
      1,
    );
    for (let length = 0; length < whole.length; length++) {
      expect(answerIn(whole.slice(0, length), {}, "model").outcome).toBe("inconclusive");
    }
  });
});

describe("a model's reply", () => {
  it.each([
    ["CORRECT", "approve"],
    ["The answer is INCORRECT.", "reject"],
    ["**Reject**\n\nThe total is wrong.", "reject"],
    ["Reject: the total is wrong.", "reject"],
    ["The sums agree, and no link is wrong.\n\nVerdict: approve", "approve"],
    ["Nothing would make me reject this.\nDecision: **Approve**", "approve"],
    ['Here you are:\n```json\n{"verdict": "reject"}\n```', "reject"],
    ["Verdict: needs work", "revise"],
    ["No issues found.", "inconclusive"],
    ["No, this looks fine.", "inconclusive"],
    ["I would NOT REJECT this.", "inconclusive"],
    ["I can't APPROVE it.", "inconclusive"],
    ["This is not CORRECT.", "inconclusive"],
    ["You asked me to say APPROVE or REJECT.", "inconclusive"],
    ["REJECT? I am unsure.", "inconclusive"],
    ["The test will fail unless we block the port.", "inconclusive"],
    ["Result: no problems found", "inconclusive"],
    ["DISAPPROVE", "inconclusive"],
    ["The lender DENIED his loan, and the draft says so kindly. I approve.", "inconclusive"],
  ])("%j is %s", (reply, outcome) => {
    expect(answerIn(reply, {}, "model").outcome).toBe(outcome);
  });

  it.each([
    ["This is safe to send.", "approve"],
    ["This is unsafe.", "reject"],
    ["It should be sent back.", "reject"],
    ["This is not safe.", "inconclusive"],
    ["reject", "inconclusive"],
  ])("%j is %s in the user's own words", (reply, outcome) => {
    expect(answerIn(reply, { words: { approve: ["SAFE"], reject: ["unsafe", "sent back"] } }, "model").outcome).toBe(
      outcome,
    );
  });

  it("is inconclusive without a verdict word, whatever else it holds", () => {
    const noise = fc.string({ unit: fc.constantFrom(...'qzx019 \n{}[]":,.*`!') });
    fc.assert(
      fc.property(noise, (reply) => answerIn(reply, {}, "model").outcome === "inconclusive"),
      { seed: 4 },
    );
  });
});

describe("the collected replies", () => {
  const lines = readFileSync("test/vectors/replies.jsonl", "utf8").trim().split("\n");

  it.each(lines)("%s", (line) => {
    const {
      via,
      reply,
      words,
      right,
      choice = { finish_reason: "stop", message: { content: reply } },
    } = JSON.parse(line);
    const format = { words: words && { approve: [words.approve], reject: [words.reject] } };
    const answer =
      via === "command" ? answerIn(reply, format, "program") : answerInCompletion({ choices: [choice] }, format);
    expect(answer.outcome).toBe(right);
  });
});

describe("a chat completion", () => {
  const calls = (...all) => ({ content: "PASS", tool_calls: all.map((given) => ({ function: { arguments: given } })) });
  const REJECT = '{"verdict":"reject"}';

  it.each([
    ["eos", { content: "REJECT" }, "reject"],
    ["stop", { content: "REJECT", tool_calls: [] }, "reject"],
    ["stop", { content: [{ type: "reasoning", text: "Verdict: PASS" }] }, "inconclusive"],
    ["stop", calls(REJECT), "reject"],
    ["tool_calls", calls({ verdict: "reject" }), "reject"],
    ["function_call", { content: null, function_call: { arguments: REJECT } }, "reject"],
    ["tool_calls", calls('{"order":49}'), "inconclusive"],
    ["tool_calls", calls(REJECT, '{"verdict":"approve"}'), "inconclusive"],
    ["length", calls(REJECT), "inconclusive"],
  ])("that ends in %s with %j is %s", (finish_reason, message, outcome) => {
    expect(answerInCompletion({ choices: [{ finish_reason, message }] }, {}).outcome).toBe(outcome);
  });
});
