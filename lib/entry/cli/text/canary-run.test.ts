import { expect, test } from "vitest";
import { rate } from "@/lib/stats/rate";
import { runText } from "./canary-run";

test("a run that rejected everything says so before its catch rate", () => {
  const counts = { bad: 14, caught: 14, catch: rate(14, 14), good: 6, false_rejections: 6 };
  const run = { maker: "a", checker: "b", via: "replay", issued: 20, requested: 20, results: [], ...counts };
  expect(runText(run)).toMatch(
    /Warning: It rejected good work about as often as bad.*14 more known-good canaries.*\nCaught 14 of 14/,
  );
  expect(runText({ ...run, false_rejections: 0 })).not.toContain("Warning");
});
