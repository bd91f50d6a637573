import { expect, test } from "vitest";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { reportOf, tempStore } from "@/test/support/store";
import { CLAIMS } from "@/test/support/verdicts";
import { textOf } from "./prose";
import { pairProse } from "./sentences";

test.each([
  [80, "caught 0 of 10 known-bad canaries since 2 Mar 2026, and 80 of 80 before; you claim 80%."],
  [2, "caught 0 of 10 known-bad canaries since 2 Mar 2026, and 2 of 2 before; you claim 80%."],
])("%i catches and then ten misses never read as a fair catch rate", (catches, expected) => {
  const store = tempStore(CLAIMS);
  const canary = { maker: "drafter", checker: "judge", truth: "bad" as const, category: "amount" };
  const canaries = (day, length, outcome) =>
    Array.from({ length }, (_, n) => ({ ...canary, at: Date.parse(day), content: `${day} ${n}`, outcome }));
  recordDecidedCanaries(store.db, [
    ...canaries("2026-02-20", catches, "reject"),
    ...canaries("2026-03-02", 10, "approve"),
  ]);
  const report = reportOf(store);
  expect(textOf(pairProse(report.pairs[0], report))).toContain(expected);
});
