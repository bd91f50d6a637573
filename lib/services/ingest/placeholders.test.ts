import { expect, test } from "vitest";
import { ingested, jsonLines, load } from "@/test/support/ingest";
import { tempStore } from "@/test/support/store";

const at = "2026-07-01T10:00:00Z";
const verdict = { at, maker: "m", checker: "c", verdict: "reject" };

test.each(["-", "—", "NA", "#N/A", "#REF!", "#DIV/0!", "#NAME?", "Err:502"])("%s joins no rows", async (none) => {
  const store = tempStore();
  const row = { ...verdict, id: none, proposal: none, content_hash: none, latency_ms: none };
  const label = { at, proposal: none, truth: "bad" };
  const approval = { at, type: "approval", gate: "g", token_id: none };
  expect(await load(store, jsonLines([row, row, label, approval]))).toMatchObject({ accepted: 2, refused: 2 });
  expect(ingested(store)[1].data).toEqual({ maker: "m", checker: "c", verdict: "reject" });
});

test("a spreadsheet's error leaves a flag or list as if empty, and is no verdict", async () => {
  const store = tempStore();
  const gate = { at, gate: "g", decision: "allow" };
  const broken = { ...gate, external: "#N/A", dry_run: "#REF!", recipients: "#VALUE!", override_by: "#N/A" };
  await load(store, jsonLines([gate]));
  const result = await load(store, jsonLines([broken, { ...verdict, verdict: "#N/A" }]));
  expect(result).toMatchObject({ accepted: 0, duplicate: 1, refused: 1 });
});

test.each(["id", "proposal", "token_id", "message_id", "content_hash"])("a rounded %s is refused", async (field) => {
  const store = tempStore();
  const rows = ["1.23457E+17", "1,23457E+17", "12e45"].map((id) => ({ at, gate: "g", decision: "allow", [field]: id }));
  const { problems } = await load(store, jsonLines(rows));
  expect(problems).toMatchObject(Array(2).fill({ message: expect.stringContaining("lost its last digits") }));
  expect(ingested(store).map(({ data }) => data[field])).toEqual(["12e45"]);
});
