import { expect, test } from "vitest";
import { ingested, jsonLines, load } from "@/test/support/ingest";
import { tempStore } from "@/test/support/store";
import { resultText } from "./command-text";
import { remappedImports } from "./remapped";
import { retractImport } from "./retract";
import { withoutFlags } from "./row/without-flags";

const at = "2026-07-01T10:00:00Z";
const verdict = { at, maker: "m", checker: "c", verdict: "approve" };
const log = jsonLines([
  { ...verdict, ticket: "1" },
  { ...verdict, ticket: "2", verdict: "hmm" },
]);
const byTicket = { mapping: { map: { proposal: "ticket" } } };

test("a file loaded again with another mapping names the import to retract, until that is done", async () => {
  const store = tempStore();
  const first = await load(store, log);
  const second = await load(store, log, byTicket);
  expect(resultText(second, remappedImports(store.db, second.import))).toContain(`dissent retract ${first.import}`);
  retractImport(store.db, { import: first.import, reason: "remapped" }, Date.now());
  expect(remappedImports(store.db, second.import)).toEqual([]);
});

test("a mapping that only mends refused rows, and other rows under the same mapping, draw no warning", async () => {
  const store = tempStore();
  await load(store, log);
  const other = await load(store, jsonLines([{ ...verdict, maker: "n" }]), { mapping: { map: {} } });
  await load(store, log, {}, "b");
  await load(store, log, byTicket, "c");
  const mended = await load(store, log, { mapping: { ...byTicket.mapping, words: { hmm: "reject" } } }, "c");
  expect([other.accepted, mended.accepted]).toEqual([1, 1]);
  expect([other, mended].flatMap((result) => remappedImports(store.db, result.import))).toEqual([]);
});

test.each([
  { at, who: "m" },
  { ...verdict, at: undefined },
  { ...verdict, at: "" },
  { ...verdict, at: "03/04/2026" },
  { ...verdict, verdict: "ship it" },
  { ...verdict, verdict: 0.4 },
  { ...verdict, maker: { name: "m" } },
  { ...verdict, Maker: "other" },
  { ...verdict, type: "email" },
  { at, decision: "allow" },
])("a page names no flag for %j", async (row) => {
  const [{ message }] = (await load(tempStore(), jsonLines([row]))).problems;
  expect(message).toContain("--");
  expect(withoutFlags(message)).not.toMatch(/--|=/);
});

test("a row that no rule matches is told so", async () => {
  const mapping = { set: { gate: "g" }, rules: [{ when: { msg: ["sent*"] }, set: { decision: "allow" } }] };
  const { accepted, problems } = await load(
    tempStore(),
    jsonLines([
      { at, msg: "sent" },
      { at, msg: "odd" },
    ]),
    { mapping },
  );
  expect([accepted, problems[0].message]).toEqual([1, expect.stringMatching(/^decision: no rule matched this row/)]);
});

test("a send's To column gives its recipients, unless it has its own", async () => {
  const store = tempStore();
  const send = { at, type: "send", message_id: "<1@example.com>" };
  await load(store, jsonLines([{ ...send, To: "a@example.com" }]));
  const again = await load(store, jsonLines([{ ...send, recipients: "a@example.com", to: "b@example.com" }]), {}, "b");
  expect(again.duplicate).toBe(1);
  expect(JSON.stringify(ingested(store)[0].text.recipients)).toContain("a@example.com");
});
