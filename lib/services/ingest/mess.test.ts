import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { ingested, jsonLines, load } from "@/test/support/ingest";
import { tempStore } from "@/test/support/store";

const at = "2026-03-25T10:00:00Z";
const HASH = "ab12".repeat(16);

/** A row of each type, with a value of every kind. */
const ROWS: Record<string, Record<string, unknown>> = {
  verdict: { maker: "Zoë", checker: "c", verdict: "reject", reason: "a, b;\u2028c", latency_ms: 0, saw: ["proposal"] },
  label: { proposal: "7", truth: "bad", by: "qa" },
  gate: { gate: "g", decision: "allow", external: false, dry_run: false, content_hash: HASH },
  approval: { gate: "g", token_id: "t", expires: "2026-03-25T11:00:00Z" },
  freeze: { gate: "g", frozen: false },
  send: { message_id: "<1@example.com>", recipients: ["a@example.com", "b@example.com"], subject: 'Re: "x"' },
  scan: { result: "clean", files: 12, findings: 0 },
};

type Row = Record<string, unknown>;
const csv = (row: Row, options = {}) => stringify([row], { header: true, cast: { boolean: String }, ...options });
const withKeys = (row: Row, rename: (key: string) => string) =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [rename(key), value]));
const asText = (value: unknown) => (Array.isArray(value) ? value.join("; ") : String(value));
const padding = (row: Row) => ",".repeat(Object.keys(row).length - 1);

const MESSES: Record<string, (row: Row) => string> = {
  "a BOM and CRLF in JSON": (row) => `\uFEFF${JSON.stringify(row)}\r\n\r\n`,
  "accents as two characters": (row) => jsonLines([row]).normalize("NFD"),
  "an indented array": (row) => `\uFEFF${JSON.stringify([row], null, 2)}`,
  "an indented object": (row) => JSON.stringify(row, null, "\t"),
  "a bare NaN": (row) => `{"note": "NaN", "loss": NaN, "id": NaN, "max": -Infinity, ${JSON.stringify(row).slice(1)}`,
  "nulls and empty strings": (row) => jsonLines([{ id: null, proposal: "", actor: "None", ...row }]),
  "every value as text": (row) =>
    jsonLines([Object.fromEntries(Object.entries(row).map(([key, value]) => [key, asText(value)]))]),
  "keys in camel case": (row) =>
    jsonLines([withKeys(row, (key) => key.replace(/_(.)/g, (_, next) => next.toUpperCase()))]),
  "a BOM and CRLF in CSV": (row) => csv(row, { bom: true, record_delimiter: "\r\n", quoted: true }),
  "bare CRs": (row) => csv(row, { record_delimiter: "\r" }),
  semicolons: (row) => csv(row, { delimiter: ";" }),
  "Excel's sep line": (row) => `sep=;\n${csv(row, { delimiter: ";" })}`,
  tabs: (row) => csv(row, { delimiter: "\t" }),
  "headers in capitals, with spaces": (row) => csv(withKeys(row, (key) => ` ${key.toUpperCase().replace("_", " ")} `)),
  "empty rows": (row) => `\n${csv(row).replace("\n", `\n\n${padding(row)}\n`)}\n  \n`,
  "a title": (row) => `Export of 3 March, 2026\n\n${csv(row)}`,
  "a padded title": (row) => `Export${padding(row)}\n${padding(row)}\n${csv(row)}`,
  "a trailing separator": (row) => csv(row).replaceAll("\n", ",\n"),
  "booleans as Excel writes them": (row) =>
    csv(row, { cast: { boolean: (value: boolean) => String(value).toUpperCase() } }),
  "epoch nanoseconds": (row) => csv({ ...row, at: `${Date.parse(at)}000000` }),
  "a European date": (row) => csv({ ...row, at: "25.03.2026 10:00" }),
  "a prefixed hash in capitals": (row) => jsonLines([row]).replace(HASH, `SHA256:${HASH.toUpperCase()}`),
};

describe.each(Object.entries(ROWS))("a %s", (type, fields) => {
  test("reads the same through every ordinary mess", async () => {
    const store = tempStore();
    const row = { type, at, ...fields };
    expect(await load(store, jsonLines([row]))).toMatchObject({ accepted: 1 });
    for (const [mess, write] of Object.entries(MESSES)) {
      expect(await load(store, write(row)), mess).toMatchObject({ problems: [], accepted: 0, duplicate: 1 });
    }
  });

  test("loses only a torn line, wherever it is", async () => {
    const line = jsonLines([{ type, at, ...fields }]);
    const { accepted, duplicate, problems } = await load(
      tempStore(),
      `${line.slice(20)}${line}${line.slice(0, 20)}\n${line}${line.slice(0, 30)}`,
    );
    expect([accepted + duplicate, problems.map((problem) => problem.line)]).toEqual([2, [1, 3, 5]]);
  });
});

describe("a row that cannot be read is refused with its cause", () => {
  const verdict = { at, maker: "m", checker: "c", verdict: "approve" };
  test.each([
    [{ ...verdict, verdict: "not approved" }, /"not approved" is none of.*--word/],
    [{ ...verdict, verdict: "" }, /verdict: it is empty/],
    [{ ...verdict, verdict: 1 }, /--threshold and --direction/],
    [{ ...verdict, verdict: ["approve"] }, /is none of/],
    [{ ...verdict, at: undefined, ts: at }, /Columns found: maker, checker, verdict, ts\. Add --map at=ts.*--at/],
    [{ ...verdict, at: "2999-01-01" }, /more than a day in the future/],
    [{ ...verdict, at: "03/04/2026" }, /--date-order/],
    [{ ...verdict, maker: "m\u001b[2J" }, /maker: it holds a control character/],
    [{ ...verdict, maker: { name: "m" } }, /dotted path/],
    [{ ...verdict, Verdict: "reject" }, /Two columns give "verdict"/],
    [{ ...verdict, type: "canary" }, /"canary" cannot be ingested/],
    [{ at, gate: " Dissent", decision: "allow" }, /built-in gate/],
    [{ at, type: "approval", gate: "dissent", token_id: "t" }, /built-in gate/],
    [{ at, gate: "g", decision: "allow", external: "maybe" }, /external: expected true or false/],
    [{ at, type: "send", subject: "x" }, /message_id.*content_hash/],
  ])("%j", async (row, cause) => {
    const { accepted, problems } = await load(tempStore(), jsonLines([row]));
    expect([accepted, problems[0]?.message]).toEqual([0, expect.stringMatching(cause)]);
  });

  test("another encoding is named, never read as other names", async () => {
    const text = `at,maker,checker,verdict\n${at},Zoë,c,approve\n`;
    await expect(load(tempStore(), Buffer.from(text, "latin1"))).rejects.toThrow("--encoding");
    await expect(load(tempStore(), Buffer.from(text, "utf16le"))).rejects.toThrow("--encoding utf-16le");
  });
});

describe("the order of day and month", () => {
  const log = (...days: string[]) => `at,maker,checker,verdict\n${days.map((day) => `${day},m,c,ok\n`).join("")}`;

  test("is settled by one row, however late in the file", async () => {
    const store = tempStore();
    await load(store, log(...Array(11_000).fill("03/04/2026"), "04/25/2026"));
    expect(new Set(ingested(store).map((event) => event.at))).toEqual(
      new Set([Date.UTC(2026, 2, 4), Date.UTC(2026, 3, 25)]),
    );
  });

  test("is settled for two-digit years by rows that rule out the other orders between them", async () => {
    const store = tempStore();
    expect(await load(store, log("25/04/26", "26/04/26", "24/04/26"))).toMatchObject({ accepted: 1, refused: 2 });
    await load(store, log("25/04/26", "03/05/26"));
    expect(ingested(store).map((event) => event.at)).toEqual([26, 25, 33].map((day) => Date.UTC(2026, 3, day)));
  });

  test("is not guessed where the file shows both", async () => {
    const { problems } = await load(tempStore(), log("25/04/2026", "03/04/2026", "04/25/2026"));
    expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining("--date-order") }]);
  });
});
