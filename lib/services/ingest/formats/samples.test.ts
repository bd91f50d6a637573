import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REAL_DATA } from "@/test/real-data";
import { AT, load } from "@/test/support/formats";

const SAMPLES = path.join(REAL_DATA, "../formats/samples");

test.for([
  // The file; its approvals, rejections and errors; the records skipped; a gate's allows and refusals.
  ["inspect-ai/llm-judge-deflate.eval", 11, 5, 0, 0],
  ["inspect-ai/llm-judge-one-sample.json", 1, 0, 0, 0],
  ["inspect-ai/popularity-deflate.eval", 8, 2, 0, 0],
  ["inspect-ai/popularity-unscored.eval", 0, 0, 0, 10],
  ["inspect-ai/popularity-cancelled.json", 2, 1, 0, 0],
  ["inspect-ai/bare-nan.json", 0, 0, 0, 1],
  ["inspect-ai/chunked-zstd.eval", 3, 1, 0, 0],
  ["promptfoo/row-pass-0.119.json", 1, 0, 0, 0],
  ["promptfoo/row-fail-0.119.json", 0, 1, 0, 0],
  ["promptfoo/version1-2023.json", 0, 0, 0, 4],
  ["promptfoo/captured-0.121.20.json", 4, 2, 1, 2],
  ["promptfoo/captured-0.121.20.jsonl", 4, 2, 1, 2],
  ["claude-code/captured-otlp-default.json", 5, 2, 1, 30, 3, 5],
  ["claude-code/captured-otlp-with-details.json", 5, 2, 1, 30, 3, 5],
  ["opa/captured-upload-1.17.0.json.gz", 4, 3, 2, 0],
  ["opa/captured-console-1.17.0.jsonl", 4, 3, 2, 28],
  ["github-reviews/rest-null-user.json", 1, 0, 0, 0],
  ["github-reviews/graphql-five-states.json", 1, 1, 0, 3],
  ["github-reviews/graphql-repeat-reviewers.json", 3, 2, 0, 4],
  ["github-reviews/webhook-submitted.json", 0, 0, 0, 1],
  ["github-reviews/webhook-dismissed.json", 0, 0, 0, 1],
  ["otlp-envelope/logs.json", 0, 0, 0, 1],
  ["otlp-envelope/events.json", 0, 0, 0, 1],
])("%s gives its known counts", async ([file, approve, reject, error, skipped, allow = 0, refuse = 0], { skip }) => {
  skip(!existsSync(SAMPLES), "the other tools' real output is not in this checkout");
  const result = await load(readFileSync(path.join(SAMPLES, file)), { at: AT });
  const words = [...result.verdicts.map(({ verdict }) => verdict), ...result.gates.map(({ decision }) => decision)];
  const counts = ["approve", "reject", "error", "allow", "refuse"].map(
    (word) => words.filter((w) => w === word).length,
  );
  expect([...counts, result.skipped, result.refused]).toEqual([approve, reject, error, allow, refuse, skipped, 0]);
});
