import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { decideHold } from "@/lib/services/access/holds";
import { createKey } from "@/lib/services/access/keys";
import { evaluate } from "@/lib/services/alerts/evaluate";
import { writeBundle } from "@/lib/services/bundle/write";
import { verifyStore } from "@/lib/services/proof/verify-store";
import { sourceSummaries } from "@/lib/store/imports/sources";
import { runBlocking, WriteTurns } from "@/lib/store/imports/write-turns";
import { heldCounts } from "@/lib/store/queries/holds";
import { isRetracting } from "@/lib/store/queries/retracting";
import { releaseLease } from "@/lib/store/work/lease";
import { ingested } from "@/test/support/ingest";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { ingestRows } from "./load/ingest";
import { RETRACTION_LEASE } from "./load/retracting";
import { retractImport, retractInTurns, retractionJob } from "./retract";

const now = Date.UTC(2027, 0, 1);
const ROWS = 380;

/** Rows share proposals and content. Every fourth has no id, and is told from its equals only by its number. */
const rowAt = (index: number) => ({
  at: new Date(now - 3_600_000 * (1 + (index % 4 ? index : index % 40))).toISOString(),
  maker: "m",
  ...(index % 4
    ? { checker: `c${index % 3}`, verdict: index % 5 ? "Yes" : "No", proposal: `p${index % 50}` }
    : { checker: "c0", verdict: "Yes" }),
  content: `text ${index % 4 ? index % 30 : 0}`,
});
const rowsIn = ([from, length]: number[]) => Array.from({ length }, (_, index) => rowAt(from + index));

function load(store, span: number[], { key = undefined, isSwapped = false, source = "app", id = undefined } = {}) {
  const words = isSwapped ? { Yes: "reject", No: "approve" } : { Yes: "approve", No: "reject" };
  return ingestRows(store, rowsIn(span), {
    id,
    key,
    via: key ? "request" : "command",
    source,
    mapping: { words },
    now,
  });
}

function keyedStore() {
  const store = tempStore();
  for (const name of ["first", "second"]) createKey(store.db, { role: "writer", name }, now);
  createKey(store.db, { role: "owner", name: "mine" }, now);
  return store;
}

const request = { import: "wrong", reason: "Wrong" };

/** Runs a retraction up to a pause at which some of the import is out and some is not. */
function halfRetracted(store, slices = 1) {
  const work = retractInTurns(store.db, request, now);
  const left = () => ingested(store).filter(({ origin }) => origin.import === "wrong").length;
  const before = left();
  while (left() > before - slices * 30 && !work.next().done);
  expect(isRetracting(store.db)).toBe(true);
  return work;
}

beforeEach(() => {
  vi.spyOn(WriteTurns.prototype, "sliceSize").mockReturnValue(30);
  // As beside a server, so that a pause follows each slice.
  vi.spyOn(WriteTurns.prototype, "isShared").mockReturnValue(true);
});
afterEach(() => void vi.restoreAllMocks());

test("whatever arrives during a retraction ends up as if it had come after it", { timeout: 600_000 }, () => {
  const span = fc.tuple(fc.nat(ROWS), fc.integer({ min: 1, max: 80 }));
  const post = fc.record({ span, isSwapped: fc.boolean() });
  const earlier = fc.record({ span, isSwapped: fc.boolean(), source: fc.constantFrom("app", "other") });
  const outcomeOf = (store) => ({
    events: ingested(store)
      .map(({ data, origin, text }) => JSON.stringify([text?.raw, data, origin.import]))
      .sort(),
    report: reportOf(store, {}, now).pairs.map(({ checker, verdicts }) => [checker, verdicts]),
    accepted: sourceSummaries(store.db, store.config())
      .map(({ name, accepted }) => [name, accepted])
      .sort(),
  });
  return fc.assert(
    fc.asyncProperty(
      fc.record({
        before: fc.array(earlier, { maxLength: 1 }),
        after: fc.array(earlier, { maxLength: 2 }),
        slices: fc.integer({ min: 1, max: 5 }),
        posts: fc.array(post, { maxLength: 3 }),
        end: fc.constantFrom("carries on", "job", "reload"),
      }),
      async ({ before, after, slices, posts, end }) => {
        const [sliced, whole] = [keyedStore(), keyedStore()];
        for (const store of [sliced, whole]) {
          for (const each of before) await load(store, [each.span[0], 20], { ...each, id: "before" });
          await load(store, [0, ROWS], { id: "wrong" });
          for (const [n, each] of after.entries()) await load(store, each.span, { ...each, id: `after${n}` });
        }
        const wanted = retractImport(whole.db, request, now);
        const work = halfRetracted(sliced, slices);
        for (const store of [sliced, whole]) {
          for (const [n, each] of posts.entries())
            await load(store, each.span, { ...each, key: "mine", id: `post${n}` });
          writeConfig(store, { timezone: "Asia/Tokyo" }, now);
        }
        if (end === "carries on") expect(runBlocking(work)).toEqual(wanted);
        else releaseLease(sliced.db, RETRACTION_LEASE.name);
        if (end === "job") await retractionJob.run(sliced, now, new AbortController().signal);
        if (end === "reload") for (const store of [sliced, whole]) await load(store, [0, ROWS], { id: "again" });
        expect(outcomeOf(sliced)).toEqual(outcomeOf(whole));
        expect((await verifyStore(sliced, {}, now)).problems).toEqual([]);
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 5), seed: 18, endOnFailure: true },
  );
});

test("half way, there is no report and no alert pass, and a verification or an export finishes it first", async () => {
  for (const finish of [(store) => verifyStore(store, {}, now), ({ db }) => writeBundle(db, {}, now)]) {
    const store = keyedStore();
    await load(store, [0, ROWS], { id: "wrong" });
    halfRetracted(store);
    expect(ingested(store)).toHaveLength(ROWS - 30);
    expect(() => reportOf(store, {}, now)).toThrow(/A retraction is under way/);
    expect(evaluate(store, now)).toBeNull();
    releaseLease(store.db, RETRACTION_LEASE.name);
    const { problems = [], zip } = await finish(store);
    await zip?.toArray();
    expect([problems, ingested(store), reportOf(store, { from: "2026-01-01" }, now).retracted]).toEqual([[], [], ROWS]);
  }
});

test("rows that pass to a writer are not held because of the very import that they leave", async () => {
  const store = keyedStore();
  await load(store, [0, ROWS], { id: "wrong" });
  await load(store, [1, 100], { key: "first", source: "posts" });
  await ingestRows(store, [...rowsIn([1, 3]), { ...rowAt(1), checker: "new" }], {
    ...{ key: "first", via: "request", source: "posts", now },
    mapping: { words: { Yes: "approve", No: "reject" } },
  });
  expect(retractImport(store.db, request, now)).toEqual({ retracted: ROWS, kept: 3 });
  expect(heldCounts(store.db)).toEqual([]);
});

test("accepting a key half way brings back none of its retracted rows", async () => {
  const store = keyedStore();
  await load(store, [1000, 8], { key: "first" });
  await load(store, [0, ROWS], { key: "second", id: "wrong" });
  await load(store, [2001, 1], { key: "second" });
  const work = retractInTurns(store.db, request, now);
  while (!isRetracting(store.db)) work.next();
  decideHold(store, { key: "second", outcome: "accepted", reason: "Ours" }, now);
  expect(ingested(store)).toHaveLength(9);
  runBlocking(work);
  expect((await verifyStore(store, {}, now)).problems).toEqual([]);
});
