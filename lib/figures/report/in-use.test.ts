import { expect, test } from "vitest";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { tempStore } from "@/test/support/store";
import { partsInUse } from "./in-use";

const AT = "2026-06-01T12:00:00Z";
const judged = (atOf, checker = "judge") =>
  Array.from({ length: 60 }, (_, n) => ({
    at: atOf(n),
    proposal: `p${n}`,
    maker: "drafter",
    checker,
    verdict: "approve",
  }));
const LABELS = Array.from({ length: 20 }, (_, n) => ({
  type: "label",
  at: AT,
  proposal: `p${n}`,
  truth: n % 2 ? "bad" : "good",
}));

async function partsOf(rows, config = undefined) {
  const store = tempStore(config);
  await ingestRows(store, rows, {});
  return partsInUse(store.db, store.config());
}

test("a store with one checker's verdicts uses no gate, inbox or panel", async () => {
  expect(await partsOf(judged(() => AT))).toEqual({ gate: false, inbox: false, panels: false, benchmark: false });
});

test("a gate's log brings the Gate page, and a transport the Inbox too", async () => {
  const allowed = { type: "gate", at: AT, gate: "mail", decision: "allow", action_class: "email" };
  expect(await partsOf([allowed])).toMatchObject({ gate: true, inbox: false });
  expect(await partsOf([], "gate: { transports: { email: { command: [cat] } } }")).toMatchObject({
    gate: true,
    inbox: true,
  });
});

test.each([
  ["loaded at one time", judged(() => AT), true],
  ["loaded a checker a day", [...judged(() => AT), ...judged(() => "2026-06-02T09:00:00Z", "other")], true],
  ["of a first live day", judged((n) => new Date(Date.parse(AT) + n * 1000).toISOString()), false],
  ["with dates and no times", judged((n) => `2026-06-0${1 + (n % 2)}`), false],
])("labelled verdicts %s", async (_, rows, benchmark) => {
  expect(await partsOf([...rows, ...LABELS])).toMatchObject({ benchmark });
});

test("verdicts with too few labels to rank are no benchmark", async () => {
  expect(await partsOf([...judged(() => AT), ...LABELS.slice(1)])).toMatchObject({ benchmark: false });
});
