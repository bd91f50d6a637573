import { expect, onTestFinished, test } from "vitest";
import { inSnapshot, inTransaction } from "@/db/connection";
import { DAY_MS, dayOf } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { rewriteEvent } from "@/lib/model/events/ledger";
import { evaluate } from "@/lib/services/alerts/evaluate";
import { lastPassNote, notePass } from "@/lib/services/alerts/pass-notes";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { retractImport, retractInTurns } from "@/lib/services/ingest/retract";
import { erase } from "@/lib/services/proof/erase";
import { seededRandom } from "@/lib/stats/random";
import { followProblems } from "@/lib/store/imports/sources";
import { runBlocking } from "@/lib/store/imports/write-turns";
import { append } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { reusable } from "@/lib/store/reuse";
import { openStore } from "@/lib/store/store";
import { setImportStatus } from "@/test/support/ingest";
import { tempStore, writeConfig } from "@/test/support/store";
import { CLAIMS, verdicts } from "@/test/support/verdicts";
import { answerItem } from "./actions";
import { currentReport } from "./report";
import { buildReview } from "./review";

const START = Date.parse("2026-06-14T20:00:00Z");
const [MINUTE, HOUR] = [60_000, 3_600_000];
const STEPS = [1, 1000, MINUTE, 4 * MINUTE, HOUR, 3 * HOUR, 11 * HOUR, DAY_MS, 3 * DAY_MS, 8 * DAY_MS];

function outcomeOf(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return String(error);
  }
}

test.each([1, 2, 3, 4])("whatever changes, what is reused equals a fresh build (seed %i)", async (seed) => {
  const random = seededRandom(`reuse ${seed}`);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const store = tempStore(CLAIMS);
  const other = openStore({ data: store.dir });
  onTestFinished(other.close);
  let now = START;
  let unrecorded = {};
  const imports = [];
  const load = async (writer, rows) => imports.push((await ingestRows(writer, rows, { now, source: "app" })).import);
  const at = () => new Date(now - Math.floor(random() * HOUR)).toISOString();
  const verdict = () => ({ at: at(), maker: pick(["a", "b"]), checker: "judge", verdict: pick(["approve", "reject"]) });
  const config = () => ({ ...store.config(), ...unrecorded });

  let reused = 0;
  let last;
  function compare() {
    const window = lastDays(7, dayOf(START, "UTC"));
    for (const asked of [{}, window]) {
      const report = outcomeOf(() => currentReport(store.db, config(), asked, now));
      expect(report).toEqual(outcomeOf(() => buildReport(store.db, config(), asked, now)));
    }
    const review = outcomeOf(() => buildReview(store.db, config(), undefined, now));
    // Nothing is reused in a transaction of the caller's own.
    expect(review).toEqual(
      outcomeOf(() => inSnapshot(store.db, () => buildReview(store.db, config(), undefined, now))),
    );
    if (review.report && review.report === last) reused++;
    last = review.report;
  }

  const changes = [
    (writer) => load(writer, Array.from({ length: 30 }, verdict)),
    (writer) => load(writer, [{ ...verdict(), at: "no time" }, verdict()]),
    (writer) => load(writer, [{ at: at(), type: "scan" }]),
    (writer) =>
      load(writer, [
        { at: at(), type: "gate", gate: "mail", decision: "allow", action_class: "email" },
        { at: at(), type: "send", recipients: [`${now}@example.org`], subject: "Offer" },
      ]),
    ({ db }) => append(db, [rewriteEvent.create(now, { source: "app", name: "app.log", lines: 3 })]),
    ({ db }) => append(db, verdicts({ day: dayOf(now, "UTC"), approve: 1, error: 9 })),
    ({ db }) => outcomeOf(() => retractImport(db, { import: pick(imports), reason: "Wrong" }, now)),
    ({ db }) => {
      const retraction = retractInTurns(db, { import: pick(imports), reason: "Wrong" }, now);
      outcomeOf(() => retraction.next());
      compare();
      outcomeOf(() => runBlocking(retraction));
    },
    (writer) => {
      setImportStatus(writer, "running");
      compare();
      setImportStatus(writer, "done");
    },
    ({ db }) => {
      db.$client.exec("DELETE FROM daily");
      compare();
      rebuild(db);
    },
    () =>
      outcomeOf(() =>
        inTransaction(store.db, () => {
          append(store.db, verdicts({ day: dayOf(now, "UTC"), maker: "never", approve: 9 }));
          buildReview(store.db, config(), undefined, now);
          currentReport(store.db, config(), {}, now);
          throw new Error("Rolled back");
        }),
      ),
    (writer) => evaluate(writer, now),
    (writer) => erase(writer, { before: now + 1 }, now),
    (writer) => {
      const { week, items } = buildReview(writer.db, writer.config(), undefined, now);
      const answer = { week, item: items[0]?.id, outcome: pick(["noted", "snoozed"]), weeks: 1, note: "Seen" };
      if (items[0]) answerItem(writer, answer, "owner", now);
    },
    ({ db }) => followProblems.set(db, { app: [`Unreadable at ${now}`] }),
    ({ db }) => notePass(db, now),
    () => {
      const claims = { error_rate: pick([0.05, 0.9]), catch_rate: 0.8 };
      const defaults = { claims, silent_after: pick(["2h", "1d"]) };
      writeConfig(store, { timezone: pick(["UTC", "Asia/Kathmandu"]), defaults, sources: { app: {} } }, now);
      other.syncConfig(now);
      expect(store.configProblem()).toBeNull();
    },
    () => {
      unrecorded = pick([{}, { defaults: { ...store.config().defaults, silent_after: MINUTE } }]);
    },
  ];

  await changes[0](store);
  const order = [...changes, ...changes].map((change) => ({ change, place: random() }));
  for (const { change } of order.sort((a, b) => a.place - b.place)) {
    await change(pick([store, other]));
    compare();
    for (let step = 0; step < 3; step++) {
      now += pick(STEPS) * pick([1, 1, -1]);
      compare();
    }
    now = START + Math.floor(random() * 2 * DAY_MS);
    compare();
  }
  expect(reused).toBeGreaterThan(20);
});

test("a pair falls silent in the very millisecond, and is heard again when the clock is set back", () => {
  const store = tempStore(`${CLAIMS}  silent_after: 1h`);
  append(store.db, verdicts({ day: "2026-06-14", approve: 90, reject: 10 }));
  const limit = Date.parse("2026-06-14T13:00:00Z");
  const reportAt = (now) => currentReport(store.db, store.config(), {}, now);
  const early = reportAt(limit - 1000);
  expect(reportAt(limit)).toBe(early);
  expect([limit + 1, limit].map((now) => reportAt(now).pairs[0].state)).toEqual(["silent", early.pairs[0].state]);
  expect(early.pairs[0].state).not.toBe("silent");
});

test("a caller cannot change what the next one is given", () => {
  const store = tempStore(CLAIMS);
  append(store.db, verdicts({ day: "2026-06-14", approve: 100 }));
  const { report, items } = buildReview(store.db, store.config(), undefined, START);
  expect(() => items.pop()).toThrow(TypeError);
  expect(() => Object.assign(report.pairs[0].verdicts, { disagreed: 50 })).toThrow(TypeError);
});

test("a heartbeat ends no reuse, and no build may read one", () => {
  const { db, config } = tempStore(CLAIMS);
  const report = currentReport(db, config(), {}, START);
  notePass(db, START);
  expect(currentReport(db, config(), {}, START)).toBe(report);
  expect(() => reusable("reads it", () => lastPassNote.get(db))(db, config(), null, START)).toThrow("last-pass");
});

test("what is kept is bounded in number and in size", () => {
  const { db, config } = tempStore();
  const listOf = reusable("list", (_db, _config, length) => new Array(length).fill(0));
  const list = (length) => listOf(db, config(), length, START);
  const [first, second] = [list(1), list(2)];
  for (let length = 3; length < 40; length++) expect(list(length) !== first && list(2) === second).toBe(true);
  expect(list(1)).not.toBe(first);
  const huge = list(6_000_000);
  expect(list(6_000_000) === huge).toBe(false);
});
