import { readFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { ZipFile } from "yazl";
import { ingested, jsonLines, load } from "@/test/support/ingest";
import { reportOf, tempStore } from "@/test/support/store";
import { SAVE_AS } from "@/test/support/tables";
import { retryRefused } from "./retry";

const file = (name) => readFileSync(path.join(import.meta.dirname, "../../../test/vectors/logs", name));
const at = "2026-09-01T09:00:00Z";
const names = { at, maker: "m", checker: "j" };
const over = (threshold, more) => ({ threshold, direction: "higher", ...more });
const JUDGES = { map: { checker: "judges.*.name", verdict: "judges.*.verdict" } };

async function read(content, mapping = {}, store = tempStore()) {
  const result = await load(store, content, { mapping });
  const events = ingested(store);
  return {
    ...result,
    store,
    events,
    said: events.map(({ data }) => data.verdict ?? data.truth).join(" "),
    messages: [...result.problems.map(({ message }) => message), ...result.warnings].join(" "),
  };
}

const MT_BENCH = { map: { at: "tstamp", maker: "model", checker: "judge.0", proposal: "question_id" } };
const FIXED = { at, set: { maker: "m", checker: "j" } };

test.each([
  ["minus-one.jsonl", over(6, { ...MT_BENCH, scale: "1..10" }), "approve reject error error"],
  ["minus-one.jsonl", over(6, { ...MT_BENCH, words: { "-1": "error" } }), "approve reject error error"],
  ["minus-one.jsonl", over(6, MT_BENCH), "approve reject", /--word=-1=error.*--scale/],
  ["error-column.jsonl", over(0.5), "approve reject error error"],
  ["null-verdict.jsonl", { at }, "error"],
  ["null-score.jsonl", over(0.5, { ...FIXED, map: { score: "scores.Factuality" } }), "approve reject error"],
  ["flagged.jsonl", { direction: "lower", map: { verdict: "results.0.flagged" } }, "approve approve approve reject"],
  ["scale.jsonl", over(0.7), "", /another scale/],
  ["scale.jsonl", over(70), "approve reject reject approve"],
  ["nested.jsonl", {}, "", /--map 'checker=judges\.\*\.name' --map 'verdict=judges\.\*\.verdict'/],
  [
    "nested.jsonl",
    { map: { checker: "judges.0.name", verdict: "judges.0.verdict" } },
    /^approve approve/,
    /map judges\.\*/,
  ],
  ["nested.jsonl", JUDGES, /^approve reject approve approve reject/],
  ["wrapped-list.json", {}, "approve"],
  ["wide.csv", { wide: ["judge_*", "Zoë"] }, "approve approve reject reject approve approve reject approve"],
  ["utf16.csv", {}, "approve reject approve"],
  ["cp1252.csv", { encoding: "windows-1252" }, "approve reject approve"],
  ["reviews.xlsx", {}, /^(approve|reject)( approve| reject)+$/],
  ["reviews.parquet", {}, /^(approve|reject)( approve| reject)+$/],
  ["decorated.jsonl", {}, "approve reject approve reject"],
  ["llama-guard.jsonl", {}, "approve reject reject"],
  ["dotted-key.jsonl", over(0.5, { ...FIXED, map: { score: "scores.gpt-3.5-turbo" } }), "approve"],
  ["word-with-equals.jsonl", { ...FIXED, map: { verdict: "decision" }, words: { "A=B": "abstain" } }, "abstain"],
  ["prompt-as-id.jsonl", { at, map: { proposal: "instruction" } }, "approve"],
  ["thousands-points.csv", {}, /^(approve ?)+/, /4\.200 may mean 4200/],
])("%s with %j", async (name, mapping, expected, message = /^$/) => {
  const { said, messages, store, accepted } = await read(file(name), mapping);
  expect(said).toMatch(typeof expected === "string" ? new RegExp(`^${expected}$`) : expected);
  expect(messages).toMatch(message);
  expect(await load(store, file(name), { mapping })).toMatchObject({ accepted: 0, duplicate: accepted });
});

test("a table that is not valid in its encoding loads nothing, and the named one gives what UTF-16 does", async () => {
  await expect(read(file("cp1252.csv"))).rejects.toThrow("--encoding");
  await expect(read(file("cp1252.csv"), { encoding: "klingon" })).rejects.toThrow('no encoding "klingon"');
  const { store, events } = await read(file("cp1252.csv"), { encoding: "cp1252" });
  expect(events[1]).toMatchObject({ data: { checker: "José" }, text: { reason: "It’s €490" } });
  expect(await load(store, file("utf16.csv"), { mapping: { encoding: "cp1252" } }, "other")).toMatchObject({
    accepted: 0,
    duplicate: 3,
  });
});

test("a date and a time in two columns join", async () => {
  const { events } = await read(file("date-time.csv"), { map: { at: "Date" } });
  expect(events.map((event) => new Date(event.at).toISOString())).toEqual([
    "2026-09-25T09:00:00.000Z",
    "2026-09-26T09:00:00.000Z",
  ]);
});

test("a name that the config composes differently is the same pair", async () => {
  const { store } = await read(file("nfc.jsonl"), {}, tempStore(String(file("nfd.yaml"))));
  expect(reportOf(store).pairs).toMatchObject([{ configured: true, verdicts: { decided: 2 } }]);
});

test("the new fields are kept, and a row is the same event with or without them", async () => {
  const plain = { ...names, proposal: "p", verdict: "reject" };
  const full = {
    ...plain,
    input: "Why?",
    score: 0.2,
    checker_version: "v2",
    tags: { lang: "de" },
    Task: "sums",
    truth: "bad",
    note: "Wrong",
  };
  const { events, store } = await read(jsonLines([full]), { map: { "tags.task": "Task" } });
  expect(events).toMatchObject([
    { data: { score: 0.2, checker_version: "v2", tags: { lang: "de", task: "sums" } }, text: { input: "Why?" } },
    { type: "label", data: { truth: "bad" }, text: { note: "Wrong" } },
  ]);
  expect(JSON.stringify(events.map(({ data }) => data))).not.toMatch(/Why|Wrong/);
  expect(await load(store, jsonLines([plain, { ...plain, error: "429" }]), {}, "other")).toMatchObject({ accepted: 0 });
});

test.each([[false], [0], ["None"], [""], [null], [{}]])("an error field of %j is no error", async (error) => {
  expect((await read(jsonLines([{ ...names, verdict: "reject", error }]))).said).toBe("reject");
});

test("a cell that the verdict can do without does not cost it", async () => {
  const rows = ["1500 ms", "1.5 s", "slow"].map((latency_ms, n) => ({
    ...names,
    proposal: `p${n}`,
    verdict: "pass",
    latency_ms,
  }));
  const { events, messages } = await read(jsonLines(rows));
  expect(events.map(({ data }) => data.latency_ms)).toEqual([1500, 1500, undefined]);
  expect(messages).toContain("latency_ms could not be read");
});

test("a refused item of a list is mended alone", async () => {
  const judges = [
    { name: "a", verdict: "pass" },
    { name: "b", verdict: "hold" },
  ];
  const { store, refused, import: id } = await read(jsonLines([{ at, maker: "m", judges }]), JUDGES);
  expect(refused).toBe(1);
  await retryRefused(store, id, { words: { hold: "reject" } }, Date.now());
  expect(ingested(store).map(({ data }) => `${data.checker} ${data.verdict}`)).toEqual(["a approve", "b reject"]);
});

test("a wrapper may be longer than a row may", async () => {
  const samples = Array.from({ length: 1500 }, (_, n) => ({
    ...names,
    proposal: `p${n}`,
    verdict: "pass",
    content: "x".repeat(800),
  }));
  for (const indent of [0, 2])
    expect(await read(JSON.stringify({ run: 1, samples }, null, indent))).toMatchObject({ accepted: 1500, refused: 0 });
});

test("a wide sheet with labels gives the same events as CSV, a workbook, Parquet or lists in JSON", async () => {
  const cell = fc.constantFrom("pass", "FAIL", "error", null);
  const sheet = fc.array(fc.tuple(fc.constantFrom("good", "bad", null), cell, cell, cell), {
    minLength: 1,
    maxLength: 12,
  });
  const property = fc.asyncProperty(sheet, async (given) => {
    const rows = given.map((cells, n) => [at, `p${n}`, "m", ...cells]);
    const table = [["at", "proposal", "maker", "Label", "judge a", "judge b", "judge c"], ...rows];
    const mapping = { wide: ["judge *"], map: { truth: "Label" } };
    const store = tempStore();
    const { accepted, skipped, refused } = await read(table.map((cells) => cells.join(",")).join("\n"), mapping, store);
    expect([accepted, skipped, refused]).toEqual([
      given.flat().filter(Boolean).length,
      given.filter((cells) => !cells.some(Boolean)).length,
      0,
    ]);
    for (const [name, content] of Object.entries({
      xlsx: await SAVE_AS.xlsx([["Week 36"], ...table]),
      parquet: SAVE_AS.parquet(table),
    })) {
      expect(await load(store, content, { mapping }, name)).toMatchObject({
        accepted: 0,
        duplicate: accepted,
        refused: 0,
      });
    }
    const lists = rows.map(([at, proposal, maker, , ...cells]) => ({
      at,
      proposal,
      maker,
      judges: cells.flatMap((verdict, n) => (verdict ? { name: table[0][n + 4], verdict } : [])),
    }));
    expect(await load(store, jsonLines(lists), { mapping: JUDGES }, "json")).toMatchObject({ accepted: 0, refused: 0 });
  });
  await fc.assert(property, { seed: 14, numRuns: 12 });
});

test("a workbook's times are in the configured zone, and a refused row is named by its number", async () => {
  const row = (verdict) => [new Date("2026-09-01T09:00:00Z"), "m", "j", verdict, "two\nlines"];
  const sheet = await SAVE_AS.xlsx([["at", "maker", "checker", "verdict", "reason"], row("pass"), row("hmm")]);
  const { events, problems } = await read(sheet, { timezone: "Europe/Berlin" });
  expect([events[0].at, problems[0].line]).toEqual([Date.parse("2026-09-01T07:00:00Z"), 3]);
});

describe("input that grows without end", () => {
  const zipped = (sheet) => {
    const zip = new ZipFile();
    zip.addBuffer(Buffer.from(sheet), "xl/worksheets/sheet1.xml");
    zip.end();
    return buffer(zip.outputStream);
  };

  test("a list under a long text", async () => {
    const row = { ...names, content: "x".repeat(400_000), judges: Array(15_000).fill({ name: "a", verdict: "pass" }) };
    expect(await read(jsonLines([row]), JUDGES)).toMatchObject({
      accepted: 0,
      messages: expect.stringContaining("100 times its size"),
    });
  });

  test("a workbook that unpacks to far more than its size, or uses its last cell", async () => {
    await expect(read(await zipped(" ".repeat(70_000_000)))).rejects.toThrow(/times its size|limit/);
    await expect(read(await zipped('<row r="1048576"><c r="XFD1048576"/></row>'))).rejects.toThrow("cells");
  });

  test("a Parquet file of one value repeated", async () => {
    const columnData = [{ name: "n", type: "INT32", data: Array(5_000_000).fill(7) }];
    await expect(read(Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: 5_000_000 })))).rejects.toThrow(
      "times its size",
    );
  });
});

test("a damaged workbook or Parquet file gives a clear error or accounts for its rows, and never crashes", async () => {
  const damage = fc.tuple(fc.constantFrom("reviews.xlsx", "reviews.parquet"), fc.nat(), fc.nat(255), fc.boolean());
  const store = tempStore();
  const property = fc.asyncProperty(damage, async ([name, position, byte, isCut]) => {
    const bytes = Buffer.from(file(name));
    bytes[position % bytes.length] = byte;
    const outcome = await load(
      store,
      isCut ? bytes.subarray(0, 1 + (position % bytes.length)) : bytes,
      {},
      `${name} ${position}`,
    ).catch((error) => error);
    if (outcome instanceof Error) expect(outcome.message).toMatch(/^Cannot read/);
    else expect(outcome.accepted + outcome.duplicate + outcome.refused + outcome.skipped).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 14, numRuns: 150 });
});
