import { expect, test } from "vitest";
import { adviceFor } from "@/lib/figures/wording/advice";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { CLAIMED, storeHistory } from "@/test/support/histories";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";

test.each([
  ["claude-code-hooks", "insufficient"],
  ["PreToolUse:Bash", "insufficient"],
  ["guard-with-its-own-log", "sound"],
])("with the same healthy figures, %s is %s", (checker, state) => {
  const store = tempStore();
  const names = { maker: "claude-code", checker };
  writeConfig(store, { pairs: [{ ...names, claims: CLAIMED }] }, 0);
  storeHistory(store, names, { fate: "healthy", lastDay: "2026-06-14", soundDays: 10 });
  const report = reportOf(store, {}, Date.parse("2026-06-14T18:00:00Z"));
  const [pair] = report.pairs;
  expect(pair.state).toBe(state);
  expect(textOf(pairProse(pair, report)).includes("cannot tell a hook that blocked")).toBe(state !== "sound");
  expect(adviceFor(pair).next?.includes("log its own verdicts") ?? false).toBe(state !== "sound");
});
