import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { describeEvent } from "@/lib/figures/evidence/describe";
import { select } from "@/lib/figures/evidence/selection";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { erase } from "@/lib/services/proof/erase";
import { allow, approval, load, minute, send } from "@/test/support/gate-log";
import { tempStore } from "@/test/support/store";
import { exportEvents } from "./export";
import { listEvents } from "./list";
import { sampleEvents } from "./sample";

const RELEASED_HEADER =
  "seq,type,at,maker,checker,verdict,truth,gate,decision,action_class,proposal,token_id,content_hash,message_id,reason,counted,retracted,source,line,import,key,recorded,data";
const selected = (store, filter = {}) => select(store.db, store.config(), filter, Date.now());

async function exported(store, filter, options = {}) {
  let text = "";
  for await (const piece of exportEvents(store.db, selected(store, filter), {
    format: "csv",
    type: filter.type,
    ...options,
  }))
    text += piece;
  return text;
}
const rowsOf = async (store, filter, options = {}) =>
  parse(await exported(store, filter, options), { bom: true, columns: true });

test("a CSV has each type's own columns after the released ones, as text, and none that was erased", async () => {
  const store = tempStore();
  await load(store, [
    send(3, {
      message_id: "m@x",
      recipients: ["=a@x.example", "b@x.example"],
      subject: "=Offer",
      headers: { From: "bot@x.example" },
    }),
    allow(2, { actor: "bot", recipients: ["c@x.example"], subject: "Hello" }),
    approval(1, { token_id: "t", approver: "ann", expires: minute(60) }),
    {
      type: "verdict",
      at: minute(0),
      maker: "m",
      checker: "c",
      verdict: "reject",
      reason: "Wrong",
      maker_model: "a-1",
      checker_model: "b-2",
    },
  ]);
  const ofSend = {
    sender: "bot@x.example",
    recipients: "'=a@x.example, b@x.example",
    subject: "'=Offer",
    message_id: "m@x",
  };
  const all = await rowsOf(store, { to: "2026-06-01" });
  expect(Object.keys(all[0]).join()).toContain(RELEASED_HEADER);
  expect(all).toMatchObject([
    { ...ofSend, erased: "false" },
    { actor: "bot", recipients: "c@x.example", subject: "Hello", external: "true" },
    { approver: "ann", expires: minute(60) },
    { reason: "Wrong", maker_model: "a-1", checker_model: "b-2" },
  ]);
  const [onlySend] = await rowsOf(store, { type: "send" });
  expect(onlySend).toMatchObject(ofSend);
  expect(onlySend).not.toHaveProperty("maker_model");

  await erase(store, { proposal: "m@x", reason: "Asked" }, Date.now());
  expect(await rowsOf(store, { type: "send" })).toMatchObject([
    { sender: "", recipients: "", subject: "", erased: "true" },
  ]);
});

test("a sample exports the rows that were drawn, with what draws them again after the ledger has grown", async () => {
  const store = tempStore();
  const sends = (from) => Array.from({ length: 40 }, (_, at) => send(from + at, { message_id: `m${from + at}@x` }));
  await load(store, sends(0));
  const filter = { type: "send" };
  const sample = await sampleEvents(store.db, selected(store, filter), { seed: "march", size: 5 });
  await load(store, sends(40));
  const rows = await rowsOf(store, filter, { sample });
  expect(rows.map(({ seq }) => Number(seq))).toEqual(sample.events.map(({ seq }) => seq));
  const [{ sample_seed: seed, sample_size: size, sample_through: through, sample_population }] = rows;
  expect(sample_population).toBe("40");
  expect(await sampleEvents(store.db, selected(store, filter), { seed, size: +size, through: +through })).toEqual(
    sample,
  );
  const [line] = (await exported(store, filter, { format: "jsonl", sample })).split("\n");
  expect(JSON.parse(line)).toMatchObject({ seq: sample.events[0].seq, sample_seed: "march" });
});

test("a loaded send is its sender's, and never the uploader's", async () => {
  const store = tempStore();
  const rows = [
    send(2, { message_id: "a@x", headers: { from: "bot@x.example" } }),
    send(1, { message_id: "b@x", from: "ann@x.example" }),
    send(0, { message_id: "c@x" }),
  ];
  await ingestRows(store, rows, { key: "uploader" });
  const { events } = listEvents(store.db, selected(store, { type: "send" }), { limit: 10 });
  expect(events.map((event) => [event.origin.key, describeEvent(event).subject])).toEqual([
    ["uploader", "bot@x.example"],
    ["uploader", "ann@x.example"],
    ["uploader", null],
  ]);
});
