import { expect, test } from "vitest";
import { reportOf, tempStore } from "@/test/support/store";
import { ingest } from "./ingest";
import { bytesInput } from "./input";

test("990 identical approvals and 10 rejections read as 1%", async () => {
  const store = tempStore();
  const row = (verdict: string) => `2026-07-01 10:00,m,c,${verdict}\n`;
  const csv = `Title\nAt,Maker,Checker,Verdict\n${row("approved").repeat(990)}${row("FAIL").repeat(10)}`;
  const input = bytesInput("a.csv", Buffer.from(csv));
  expect(await ingest(store, [input])).toMatchObject({ accepted: 1000, refused: 0 });
  expect(await ingest(store, [input])).toMatchObject({ accepted: 0, duplicate: 1000 });
  const json =
    '{"at":"2026-07-01T10:00:00Z","maker":"m","checker":"c","verdict":true}\n{"type":"gate","at":1782900000,"gate":"g","decision":"deny","reason":"No valid approval"}';
  expect(await ingest(store, [bytesInput("a", Buffer.from(json))])).toMatchObject({ accepted: 1, duplicate: 1 });
  expect(reportOf(store).pairs[0]?.disagreement?.rate).toBe(0.01);
});
