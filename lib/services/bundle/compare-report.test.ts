import { expect, test } from "vitest";
import { METHOD } from "@/lib/model/method";
import { append } from "@/lib/store/ledger/append";
import { reportOf, tempStore } from "@/test/support/store";
import { CLAIMS, verdicts } from "@/test/support/verdicts";
import { compareReport, uncheckedLines } from "./compare-report";

/** Two pairs, one of which reviews itself, so that the report has a finding. */
function reports() {
  const store = tempStore(CLAIMS);
  const day = "2026-03-02";
  append(store.db, [
    ...verdicts({ day, approve: 90, reject: 10 }),
    ...verdicts({ day, approve: 9, checker: "drafter" }),
  ]);
  const today = reportOf(store, { from: day, to: day });
  return { today, stated: JSON.parse(JSON.stringify(today)) };
}

const without = (kind) => ({ ...METHOD, kinds: METHOD.kinds.filter((other) => other !== kind) });
const dropKind = (report, kind) => {
  for (const list of ["findings", "checks"]) report[list] = report[list].filter((item) => item.kind !== kind);
};

test("the order of a list is no difference", () => {
  const { today, stated } = reports();
  for (const list of [stated.pairs, stated.checks]) list.reverse();
  expect(compareReport(stated, today, METHOD)).toEqual({ problems: [], unchecked: [], isReworded: false });
});

test("a kind of finding added since is not checked, and is given with today's value", () => {
  const { today, stated } = reports();
  dropKind(stated, "self_review");
  const { problems, unchecked } = compareReport(stated, today, without("self_review"));
  expect(problems).toEqual([]);
  expect(unchecked).toContainEqual(
    expect.objectContaining({
      at: "findings[self_review, drafter → drafter]",
      today: expect.objectContaining({ count: 9 }),
    }),
  );
  expect(uncheckedLines(unchecked)).toEqual([expect.stringMatching(/^self_review, whose method/)]);
});

test.each([
  ["a finding left out", (report) => dropKind(report, "self_review")],
  ["a finding's count", (report) => report.findings[0].count--],
  ["a pair given twice", (report) => report.pairs.unshift(report.pairs[0])],
  ["an invented pair", (report) => report.pairs.push({ ...report.pairs[0], maker: "nobody" })],
  ["a field left out", (report) => delete report.pairs[0].floor],
])("under an unchanged method, %s fails", (_, edit) => {
  const { today, stated } = reports();
  edit(stated);
  expect(compareReport(stated, today, METHOD).problems).not.toEqual([]);
});

test.each([
  ["a count of verdicts", (report) => report.pairs[0].verdicts.disagreed++],
  ["a count of canaries", (report) => report.pairs[0].canaries.caught++],
  ["all the canaries", (report) => delete report.pairs[0].canaries],
  ["a pair left out", (report) => report.pairs.pop()],
  ["the window", (report) => Object.assign(report.window, { from: "2026-01-01" })],
])("whatever method a bundle claims, an edit of %s fails", (_, edit) => {
  const { today, stated } = reports();
  edit(stated);
  for (const version of [0, 1, 999])
    expect(compareReport(stated, today, { version, kinds: [] }).problems).toHaveLength(1);
  expect(compareReport("nothing", today, { version: 999, kinds: [] }).problems).toHaveLength(1);
});
