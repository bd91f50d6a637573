import { hash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { labelEvent, VERDICTS, verdictEvent } from "@/lib/model/events/verdicts";
import { proposalKey, readEvents } from "@/lib/store/queries/events";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { append, record } from "./append";
import { rebuild } from "./rebuild";
import { retract } from "./retract";

const START = Date.parse("2026-03-27T00:00:00Z");
const NOW = Date.parse("2026-04-10T00:00:00Z");
const ZONE = "Europe/Berlin";

// Few names and few instants, so that repeats, ties and a change of clocks all occur.
const instant = fc.integer({ min: 0, max: 12 }).map((step) => START + step * 7.5 * 3_600_000);
const proposal = fc.constantFrom("p1", "p2", "p3", "p4", "p5");
const verdict = fc
  .record({
    at: instant,
    maker: fc.constantFrom("m1", "m2"),
    checker: fc.constantFrom("c1", "c2"),
    checker_model: fc.constantFrom(undefined, "new"),
    verdict: fc.constantFrom(...VERDICTS),
    proposal: fc.option(proposal, { nil: undefined }),
  })
  .map(({ at, ...data }) => verdictEvent.create(at, data, { reason: "why" }));
const label = fc
  .record({ at: instant, proposal, truth: fc.constantFrom("good", "bad") })
  .map(({ at, ...data }) => labelEvent.create(at, data));
const log = fc
  .array(fc.oneof({ arbitrary: verdict, weight: 4 }, { arbitrary: label, weight: 1 }), {
    minLength: 1,
    maxLength: 50,
    size: "max",
  })
  .map((events) => events.map((event, index) => ({ ...event, identity: `row-${index}` })));

const rollups = ({ db }) =>
  ["daily", "daily_marks"].map((table) =>
    db.$client
      .prepare(`SELECT * FROM ${table} t JOIN streams s ON s.id = t.stream`)
      .all()
      .map(({ id: _id, stream: _stream, ...row }) => JSON.stringify(row))
      .sort(),
  );

/** The method, read literally, with no rollup and no marks. */
function recount(events, maker, checker, day) {
  const dayOf = (at) => new Date(at).toLocaleDateString("sv", { timeZone: ZONE });
  const disagrees = ({ data }) => ["reject", "revise"].includes(data.verdict);
  const own = events.filter(({ data }) => data.maker === maker && data.checker === checker);
  const decided = own.filter((event) => disagrees(event) || event.data.verdict === "approve");
  decided.sort((a, b) => a.at - b.at || disagrees(b) - disagrees(a));
  const first = decided.filter(
    (event) => !event.data.proposal || event === decided.find(({ data }) => data.proposal === event.data.proposal),
  );
  const labels = events
    .filter(({ type }) => type === "label")
    .sort((a, b) => b.at - a.at || a.data.truth.localeCompare(b.data.truth));
  const truly = (truth) =>
    first.filter(
      ({ at, data }) =>
        dayOf(at) <= day && labels.find((one) => one.data.proposal === data.proposal)?.data.truth === truth,
    );
  const onDay = (list) => list.filter(({ at }) => dayOf(at) === day).length;
  return {
    verdicts: {
      decided: onDay(first),
      disagreed: onDay(first.filter(disagrees)),
      undecided: onDay(own) - onDay(decided),
    },
    labels: {
      bad: truly("bad").length,
      caught: truly("bad").filter(disagrees).length,
      good: truly("good").length,
      false_rejections: truly("good").filter(disagrees).length,
    },
  };
}

describe("the rollups", () => {
  test("equal a naive recount, day by day", () => {
    const config = `timezone: ${ZONE}\npairs: [{maker: m1, checker: c1}, {maker: m2, checker: c2}]`;
    fc.assert(
      fc.property(log, (events) => {
        const store = tempStore(config);
        append(store.db, events);
        for (const day of ["2026-03-28", "2026-03-29", "2026-03-30"]) {
          for (const pair of reportOf(store, { from: day, to: day }, NOW).pairs) {
            expect(pair).toMatchObject(recount(events, pair.maker, pair.checker, day));
          }
        }
      }),
      { numRuns: 25 },
    );
  });

  test("do not depend on order, batching, repeats or a rebuild", () => {
    const reordered = log.chain((events) =>
      fc.tuple(fc.constant(events), fc.shuffledSubarray(events, { minLength: events.length })),
    );
    fc.assert(
      fc.property(reordered, fc.integer({ min: 1, max: 9 }), ([events, shuffled], size) => {
        const [whole, pieces] = [tempStore(), tempStore()];
        append(whole.db, events);
        for (let at = 0; at < shuffled.length; at += size) append(pieces.db, shuffled.slice(at, at + size));
        expect(append(pieces.db, events)).toEqual([]);
        expect(rollups(pieces)).toEqual(rollups(whole));
        rebuild(pieces.db);
        expect(rollups(pieces)).toEqual(rollups(whole));
      }),
      { numRuns: 25 },
    );
  });

  test("forget a retracted import, which can then be loaded again", () => {
    fc.assert(
      fc.property(log, log, (kept, other) => {
        const wrong = other.map((event) => ({ ...event, identity: `wrong-${event.identity}` }));
        const [clean, store] = [tempStore(), tempStore()];
        append(clean.db, kept);
        append(store.db, wrong, { import: "wrong" });
        append(store.db, kept, { import: "kept" });
        expect(retract(store.db, { import: "wrong", reason: "columns swapped" }, NOW)).toBe(wrong.length);
        expect(rollups(store)).toEqual(rollups(clean));

        append(clean.db, wrong);
        expect(append(store.db, wrong, { import: "again" })).toHaveLength(wrong.length);
        rebuild(store.db);
        expect(rollups(store)).toEqual(rollups(clean));
        expect(append(store.db, wrong)).toEqual([]);
      }),
      { numRuns: 15 },
    );
  });

  test("move to the new days when the zone changes", () => {
    const store = tempStore();
    append(store.db, [
      verdictEvent.create(Date.parse("2026-03-01T23:30:00Z"), { maker: "m", checker: "c", verdict: "reject" }),
    ]);
    const decidedOn = (day) => reportOf(store, { from: day, to: day }).pairs[0]?.verdicts.decided ?? 0;
    expect([decidedOn("2026-03-01"), decidedOn("2026-03-02")]).toEqual([1, 0]);
    writeConfig(store, `timezone: ${ZONE}`);
    expect([decidedOn("2026-03-01"), decidedOn("2026-03-02")]).toEqual([0, 1]);
    rebuild(store.db);
    expect([decidedOn("2026-03-01"), decidedOn("2026-03-02")]).toEqual([0, 1]);
  });

  test("keep apart two proposals whose index keys collide", () => {
    expect(proposalKey("costarring")).toBe(proposalKey("liquid"));
    const store = tempStore();
    for (const proposal of ["costarring", "liquid"]) {
      record(store.db, verdictEvent.create(START, { maker: "m", checker: "c", verdict: "approve", proposal }));
    }
    expect(reportOf(store).pairs[0].verdicts.decided).toBe(2);
  });
});

describe("the ledger", () => {
  const stored = () => {
    const store = tempStore();
    const event = verdictEvent.create(
      START,
      { maker: "m", checker: "c", verdict: "reject" },
      { reason: "wrong amount" },
    );
    append(
      store.db,
      [{ ...event, line: 7, identity: "abc" }],
      { import: "imp_1", source: "log.jsonl", key: "ci" },
      NOW,
    );
    return store;
  };

  test("writes leaf format 1, with free text only as a salted digest", () => {
    const { db } = stored();
    const row = db.$client.prepare("SELECT * FROM ledger").get();
    expect(row.leaf).toBe(
      `{"v":1,"seq":1,"type":"verdict","at":${START},"recorded":${NOW},"origin":{"import":"imp_1","source":"log.jsonl","key":"ci"},` +
        `"line":7,"identity":"abc","data":{"maker":"m","checker":"c","verdict":"reject"},"text":"${hash("sha256", row.text)}"}`,
    );
    expect(row.hash.toString("hex")).toBe(hash("sha256", Buffer.concat([Buffer.of(0), Buffer.from(row.leaf)])));
    expect(JSON.parse(row.text)).toEqual({ salt: expect.stringMatching(/^[\w-]{22}$/), reason: "wrong amount" });
    expect(readEvents(db, verdictEvent)[0].text).toEqual({ reason: "wrong amount" });
  });

  test.each([
    "DELETE FROM ledger",
    "UPDATE ledger SET leaf = '{}', text = NULL",
    "UPDATE ledger SET seq = 2, text = NULL",
    "UPDATE ledger SET text = '{}'",
    "INSERT OR REPLACE INTO ledger VALUES (1, '{}', x'00', NULL)",
  ])("refuses %s", (statement) => {
    expect(() => stored().db.$client.exec(statement)).toThrow(/append-only/);
  });

  test("names why a retraction cannot be made", () => {
    const { db } = stored();
    expect(() => retract(db, { import: "imp_2", reason: "x" }, NOW)).toThrow(/No event came from/);
    expect(() => retract(db, { import: "", reason: "x" }, NOW)).toThrow(/No event came from/);
    expect(() => retract(db, { import: "imp_1", reason: " " }, NOW)).toThrow(/needs a reason/);
    retract(db, { import: "imp_1", reason: "x" }, NOW);
    expect(() => retract(db, { import: "imp_1", reason: "x" }, NOW)).toThrow(/already retracted/);
  });
});
