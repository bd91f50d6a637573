import { expect, test } from "vitest";
import { listMisses } from "@/lib/figures/evidence/misses";
import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";
import { eraseTexts } from "@/lib/store/ledger/erase-text";
import { readEvents } from "@/lib/store/queries/events";
import { opened } from "@/test/support/evidence";
import { reportOf, tempStore } from "@/test/support/store";
import { giveLabel } from "./label";
import { spotChecks } from "./sample";

const NOW = Date.parse("2026-06-02T09:00:00Z");
const [ANN, BO] = ["ann", "bo"].map((name) => ({ id: name, name, role: "labeller" }));
const OWNER = { id: "owner", name: "owner", role: "owner" };

/** p0 to p9 are rejected, and the rest approved. */
function logged(config?: string, checkers = ["judge"]) {
  const store = tempStore(config);
  const verdicts = checkers.flatMap((checker) =>
    Array.from({ length: 40 }, (_, n) =>
      verdictEvent.create(
        NOW - 1000 + n,
        { maker: "m", checker, proposal: `p${n}`, verdict: n < 10 ? "reject" : "approve" },
        { input: `Question ${n}`, content: `Answer ${n}`, reason: `Reason ${n}` },
      ),
    ),
  );
  append(store.db, verdicts);
  return {
    store,
    sample: (caller) => spotChecks(store.db, store.config(), {}, NOW, caller),
    label: (caller, proposal, truth, note) => giveLabel(store.db, { proposal, truth, note }, caller, NOW),
    ingest: (proposal, truth, by) =>
      append(store.db, [labelEvent.create(NOW + 9999, { proposal, truth, by }, { note: "Loaded" })], { import: "i" }),
    misses: (filter = {}, page = { limit: 20 }) => listMisses(store.db, store.config(), filter, page, NOW),
  };
}

test("a labeller gets the input and the work, never a verdict, and is on the record", () => {
  const { store, sample, label } = logged();
  const [{ proposal, input, content }] = sample(ANN).items;
  expect([input, content]).toEqual([`Question ${proposal.slice(1)}`, `Answer ${proposal.slice(1)}`]);
  label(ANN, proposal, "good");
  const event = label(ANN, proposal, "bad", "Wrong sum");

  expect(JSON.stringify(sample(ANN))).not.toMatch(/approve|reject|Reason|judge/);
  expect(sample(ANN).labelled).toBe(1);
  expect(sample(OWNER).items.filter(({ label }) => label)).toMatchObject([
    { proposal, label: { by: "ann", note: "Wrong sum" }, result: { truth: "bad" } },
  ]);
  const [stored] = readEvents(store.db, labelEvent, { seq: event });
  expect(stored).toMatchObject({ origin: { key: "ann" }, data: { by: "ann", inclusion: expect.any(Number) } });
  expect(JSON.stringify(stored.data)).not.toContain("Wrong sum");
});

test("a labeller can neither see nor change others' labels, nor label what was not drawn", () => {
  const { sample, label, ingest } = logged();
  const drawn = sample(ANN).items.map(({ proposal }) => proposal);
  label(BO, drawn[0], "bad");
  label(ANN, drawn[1], "bad");
  label(OWNER, drawn[1], "good");
  ingest(drawn[2], "bad", "ann");
  expect(sample(ANN).items.map(({ proposal }) => proposal)).toEqual(drawn.slice(3));
  for (const proposal of drawn.slice(0, 3)) expect(() => label(ANN, proposal, "good")).toThrow(/Someone else/);

  const undrawn = Array.from({ length: 40 }, (_, n) => `p${n}`).find((proposal) => !drawn.includes(proposal));
  for (const proposal of [undrawn, "typo"]) expect(() => label(ANN, proposal, "bad")).toThrow(/only what a sample/);
  expect(label(OWNER, undrawn, "bad")).toBeGreaterThan(0);
});

test("two labellers get one sample, each in a steady order of their own", () => {
  const { store } = logged();
  const order = (caller) =>
    spotChecks(store.db, store.config(), { size: 10 }, NOW, caller).items.map(({ proposal }) => proposal);
  expect(order(ANN)).toEqual(order(ANN));
  expect(order(ANN).sort()).toEqual(order(BO).sort());
  expect(new Set([ANN, BO, OWNER].map((caller) => order(caller).join())).size).toBe(3);
});

test("a page that is out of date replaces no label", () => {
  const { store, sample, label } = logged();
  const [{ proposal }] = sample(OWNER).items;
  const overrule = (was) => giveLabel(store.db, { proposal, truth: "good", was }, OWNER, NOW);
  label(ANN, proposal, "bad");
  for (const was of [null, "good"]) expect(() => overrule(was)).toThrow(/has changed since this page was opened/);
  expect(sample(OWNER).items[0].label).toMatchObject({ truth: "bad", by: "ann" });
  overrule("bad");
  expect(readEvents(store.db, labelEvent).at(-1).data).not.toHaveProperty("was");
  expect(sample(OWNER).items[0].label).toMatchObject({ truth: "good", by: "owner" });
});

test("misses are those that the report counts, each with the note of the label that stands", () => {
  const { store, label, ingest, misses } = logged();
  label(OWNER, "p0", "bad", "Caught");
  label(OWNER, "p1", "good", "Fine");
  label(OWNER, "p20", "bad", "First thought");
  label(OWNER, "p20", "bad", "Wrong sum");
  ingest("p20", "good");
  ingest("p21", "bad", "a vendor");
  label(OWNER, "p22", "bad");
  label(OWNER, "p22", "good");

  const { count, evidence, items } = misses();
  const { labels } = reportOf(store, {}, NOW).pairs[0];
  expect([count, opened(store, evidence), labels.bad - labels.caught]).toEqual([2, 2, 2]);
  expect(items).toMatchObject([
    { proposal: "p21", label: { by: "a vendor", note: "Loaded" } },
    { input: "Question 20", content: "Answer 20", reason: "Reason 20", label: { by: "owner", note: "Wrong sum" } },
  ]);
  const cursor = Number(misses({}, { limit: 1 }).next_cursor);
  expect(misses({}, { limit: 1, cursor })).toMatchObject({ items: [items[1]], next_cursor: null });
  expect(misses({ counted: "false_rejection" }).items).toMatchObject([{ proposal: "p1" }]);
});

test("erased text is told from text that was never there", () => {
  const { store, label, misses } = logged();
  label(OWNER, "p20", "bad");
  const noted = label(OWNER, "p21", "bad", "Private");
  eraseTexts(store.db, [noted, misses().items[0].event]);
  expect(misses().items).toMatchObject([
    { erased: true, input: null, content: null, reason: null, label: { erased: true, note: null } },
    { erased: false, label: { erased: false, note: null } },
  ]);
});

test("a panel's misses are its own, and not each seat's", () => {
  const { label, misses } = logged("panels: { board: { seats: [a, b], needs: 2 } }", ["a", "b"]);
  label(OWNER, "p20", "bad");
  expect(misses({ maker: "m", checker: "board" })).toMatchObject({ count: 1, items: [{ proposal: "p20" }] });
});
