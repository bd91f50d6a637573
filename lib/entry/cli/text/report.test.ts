import { expect, test } from "vitest";
import { buildReport } from "@/lib/figures/report/report";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { shortfalls } from "@/lib/store/imports/shortfalls";
import { followProblems } from "@/lib/store/imports/sources";
import { append } from "@/lib/store/ledger/append";
import { tempStore } from "@/test/support/store";
import { approvingAll, CLAIMS, verdicts } from "@/test/support/verdicts";
import { reportText } from "./report";

const NOW = Date.parse("2026-06-14T20:00:00Z");
const day = "2026-06-12";

function printed(store, missing = shortfalls(store.db, store.config(), NOW)) {
  return reportText(buildReport(store.db, store.config(), { from: "2026-06-01", to: "2026-06-14" }, NOW), missing);
}

test("a pair shows the state that the pages show, and its undecided verdicts", () => {
  const store = tempStore(CLAIMS);
  append(store.db, [
    ...verdicts({ maker: "crashing", day, reject: 25, error: 175 }),
    ...verdicts({ maker: "stopped", day: "2026-06-02", approve: 90, reject: 10 }),
    ...approvingAll(day, { maker: "stamped" }).flatMap(verdicts),
    ...verdicts({ maker: "healthy", day, approve: 90, reject: 10 }),
  ]);
  const text = printed(store);
  expect(text).toMatch(/crashing +judge +not answering +- +25\/25 +100% +4% +175 /);
  expect(text).toMatch(/stopped +judge +silent /);
  expect(text).toMatch(/stamped +judge +floor breached +2026-06-07 /);
  expect(text).toMatch(/healthy +judge +untested /);
  expect(text).not.toContain("Warning");
});

test("independence is given in words, and each axis says whether it was seen or declared", () => {
  const store = tempStore(
    "parties: { drafter: { model: gpt-5 } }\npairs: [{ maker: drafter, checker: judge, rejection: final }]",
  );
  const seen = { checker_model: "claude-opus-4", saw: ["proposal", "rationale"] };
  append(store.db, [
    ...verdicts({ day, approve: 5 }).map((event) => ({ ...event, data: { ...event.data, ...seen } })),
    ...verdicts({ maker: "stranger", day, approve: 5 }),
  ]);
  const text = printed(store);
  expect(text).toMatch(/drafter .* context partial at best, 3 unknown, 2 separate\n/);
  expect(text).toMatch(/stranger .* - +6 unknown\n/);
  expect(text).toMatch(
    /drafter +judge +separate \(seen\) +partial at best \(seen\)( +unknown){3} +separate \(declared\)/,
  );
});

test("refused rows, a missing followed file and a load under way are told above the figures", async () => {
  const store = tempStore(`${CLAIMS}sources: { app: { follow: app.log } }`);
  await ingestRows(store, [{ at: day, maker: "m", checker: "c", verdict: "hmm" }]);
  followProblems.set(store.db, { app: ["No file matches app.log."] });
  const text = printed(store, { ...shortfalls(store.db, store.config(), NOW), loading: true });
  expect(text.split("\n\n")[1].split("\n")).toEqual([
    "Warning: 1 row could not be loaded. No figure counts what was refused.",
    "Warning: The source app is not being read in full. No file matches app.log.",
    "Warning: A file is still loading, so these figures are not final.",
  ]);
});

test("a configured name that differs from the log's only in case is pointed out", () => {
  const store = tempStore("pairs: [{ maker: drafter, checker: Judge }]");
  append(store.db, verdicts({ day, approve: 5 }));
  expect(printed(store)).toContain("“drafter → Judge” and the log's “drafter → judge” differ only in case or spacing");
});
