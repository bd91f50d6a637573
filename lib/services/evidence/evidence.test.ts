import { hash } from "node:crypto";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import { approvalEvent, gateEvent, sendEvent } from "@/lib/model/events/gate";
import { labelEvent, VERDICTS, verdictEvent } from "@/lib/model/events/verdicts";
import { pick, seededRandom } from "@/lib/stats/random";
import { append } from "@/lib/store/ledger/append";
import { retract } from "@/lib/store/ledger/retract";
import { forgetSearchIndex } from "@/lib/store/work/search-index";
import { storyOf } from "@/test/support/evidence";
import { reportOf, tempStore } from "@/test/support/store";
import { exportEvents } from "./export";
import { listEvents } from "./list";
import { sampleEvents } from "./sample";

const START = Date.parse("2026-03-01T00:00:00Z");
const selected = (store, filter) => select(store.db, store.config(), filter, Date.now());
const seqsOf = (store, filter) =>
  listEvents(store.db, selected(store, filter), { limit: 1000 }).events.map(({ seq }) => seq);
const rejection = (reason, more = {}) =>
  verdictEvent.create(START, { maker: "m", checker: "c", verdict: "reject", ...more }, { reason });

function busyStore() {
  const store = tempStore('timezone: America/New_York\nparties: {bots: {match: "bot-*"}}');
  const random = seededRandom(1);
  const at = () => START + Math.floor(random() * 40) * 6 * 3_600_000;
  const proposal = () => `p${Math.floor(random() * 150)}`;
  const verdicts = Array.from({ length: 600 }, () =>
    verdictEvent.create(at(), {
      maker: pick(["bot-1", "bot-2", "person"], random),
      checker: pick(["judge", "hook"], random),
      verdict: pick(VERDICTS, random),
      proposal: proposal(),
    }),
  );
  const labels = Array.from({ length: 80 }, () =>
    labelEvent.create(at(), { proposal: proposal(), truth: pick(["good", "bad"], random) }),
  );
  append(store.db, [...verdicts, ...labels]);
  return store;
}

describe("the list", () => {
  test("opens exactly the events that the report counts", () => {
    const store = busyStore();
    const { pairs, checkers, window, sample_window } = reportOf(store, { from: "2026-03-03", to: "2026-03-07" });
    expect([pairs.length, checkers.length]).toEqual([4, 2]);
    for (const { maker, checker, verdicts, labels } of [...pairs, ...checkers]) {
      const opens = (counted, days) => seqsOf(store, { maker, checker, counted, ...days }).length;
      for (const [counted, expected] of Object.entries(verdicts)) expect(opens(counted, window)).toBe(expected);
      if (!labels) continue;
      expect(opens("caught", sample_window)).toBe(labels.caught);
      expect(opens("missed", sample_window)).toBe(labels.bad - labels.caught);
      expect(opens("false_rejection", sample_window)).toBe(labels.false_rejections);
    }
  });

  test.each([
    {},
    { maker: "bots" },
    { counted: "disagreed" },
    { verdict: "error" },
    { type: "label", to: "2026-03-05" },
  ])("pages through %o once, newest first, while events arrive", (filter) => {
    const store = busyStore();
    const whole = seqsOf(store, filter);
    expect(countEvents(store.db, selected(store, filter), -1)).toBe(whole.length);
    const paged = [];
    let cursor;
    do {
      const page = listEvents(store.db, selected(store, filter), { cursor, limit: 37 });
      paged.push(...page.events);
      cursor = page.next_cursor;
      append(store.db, [{ ...rejection("late", { maker: "bot-1" }), at: Date.now() + 1000 }]);
    } while (cursor);
    expect(paged.map(({ seq }) => seq)).toEqual(whole);
    expect(paged.map(({ at }) => at)).toEqual(
      paged
        .map(({ at }) => at)
        .sort()
        .reverse(),
    );
  });

  test("hides retracted events unless asked, or their import is named", () => {
    const store = tempStore();
    append(store.db, [rejection("a")], { import: "one", source: "a.csv" });
    append(store.db, [rejection("b")], { import: "two", source: "a.csv", key: "ci" });
    retract(store.db, { import: "one", reason: "wrong file" }, START);
    const filters = [
      { source: "a.csv" },
      { import: "one" },
      { retracted: "only" },
      { source: "a.csv", retracted: "include" },
      { key: "ci" },
    ];
    expect(filters.map((filter) => seqsOf(store, filter))).toEqual([[2], [1], [1], [2, 1], [2]]);
  });

  test("counts retracted events in the report, on their own days", () => {
    const store = tempStore();
    append(store.db, [rejection("a"), { ...rejection("b"), at: START + 86_400_000 }], { import: "one" });
    retract(store.db, { import: "one", reason: "wrong file" }, START);
    expect(["2026-03-01", "2026-03-03"].map((day) => reportOf(store, { from: day, to: day }).retracted)).toEqual([
      1, 0,
    ]);
  });

  test("gives an empty list for a finding only where its check passed", () => {
    const store = tempStore();
    append(store.db, [gateEvent.create(START, { gate: "mail", decision: "allow", external: true, token_id: "t1" })]);
    expect(seqsOf(store, { finding: "token_replayed" })).toEqual([]);
    for (const filter of [
      { finding: "token_replyed" },
      { finding: "token_replayed", subject: "male" },
      { finding: "bypass" },
    ]) {
      expect(() => seqsOf(store, filter)).toThrow(/neither found nor ruled out/);
    }
  });

  test("a search wants the whole phrase, and not only its parts", () => {
    const store = tempStore();
    const long = Array.from({ length: 300 }, (_, index) => index).join(" ");
    append(
      store.db,
      ["total, or the sum", "the total", "ΛΆΘΟΣ (a.c)", `${long}!`, `${long}?`].map((reason) => rejection(reason)),
    );
    const queries = ["or the total", "total, the", "he tota", "λάθος", "(a.c)", `${long}?`, "the sum, or"];
    expect(queries.map((q) => seqsOf(store, { q }))).toEqual([[], [], [2], [3], [3], [5], []]);
  });

  test("searches reasons as plain text, in any case and script", () => {
    const store = tempStore();
    append(
      store.db,
      ["Wrong AMOUNT", 'says "pay" OR NEAR(x', "金额不正确", "100% sure"].map((reason) => rejection(reason)),
    );
    const queries = ["ong amou", '"pay" OR', "NEAR(", "不正确", "0% s", "absent"];
    expect(queries.map((q) => seqsOf(store, { q }))).toEqual([[1], [2], [2], [3], [4], []]);
    expect(() => seqsOf(store, { q: "ab" })).toThrow(/3 characters/);

    store.db.$client.exec("UPDATE ledger SET text = NULL WHERE seq = 1");
    forgetSearchIndex(store.db);
    expect([seqsOf(store, { q: "amount" }), seqsOf(store, { q: "sure" })]).toEqual([[], [4]]);
  });
});

test("a sample is the events whose seeded hash sorts first", async () => {
  const store = busyStore();
  const all = seqsOf(store, { checker: "judge" });
  const rank = (seq) => hash("sha256", `march:${seq}`);
  const sample = await sampleEvents(store.db, selected(store, { checker: "judge" }), { seed: "march", size: 10 });
  expect(sample.population).toBe(all.length);
  expect(sample.events.map(({ seq }) => seq)).toEqual(all.sort((a, b) => rank(a).localeCompare(rank(b))).slice(0, 10));
});

test("no cell of an export can run as a formula, whatever it is split on", async () => {
  const store = tempStore();
  const hostile = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1", "＝1"];
  append(
    store.db,
    hostile.map((text) => rejection(text, { checker: text })),
  );
  const pieces = [];
  for await (const piece of exportEvents(store.db, selected(store, {}), { format: "csv" })) pieces.push(piece);
  const rows = parse(pieces.join(""), { bom: true, columns: true });
  expect(rows.map((row) => row.reason.replaceAll("'", "")).reverse()).toEqual(hostile);
  const cells = rows.flatMap(Object.values).flatMap((cell) => cell.split(/[;\t\n]/));
  expect(cells.filter((cell) => /^\s*[=+\-@＝]/.test(cell))).toEqual([]);
});

test("a story follows tokens and message ids, and leaves out another proposal with the same words", () => {
  const store = tempStore();
  const gate = { gate: "mail", token_id: "t1" };
  append(store.db, [
    sendEvent.create(START + 3, { message_id: "m1@example.com" }),
    gateEvent.create(START + 2, {
      ...gate,
      decision: "allow",
      external: true,
      content_hash: "ab",
      message_id: "m1@example.com",
    }),
    approvalEvent.create(START + 1, { ...gate, proposal: "p1" }),
    rejection("first", { proposal: "p1" }),
    rejection("unrelated", { proposal: "p2" }),
  ]);
  for (const id of ["p1", "t1", "AB", "<m1@example.com>"]) {
    expect(storyOf(store, id).map(({ type }) => type)).toEqual(["verdict", "approval", "gate", "send"]);
  }
  append(
    store.db,
    ["p3", "p4"].map((proposal) => rejection("same words", { proposal, content_hash: "cd" })),
  );
  expect(storyOf(store, "p3")).toHaveLength(1);
});
