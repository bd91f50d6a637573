import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isUserError } from "@/lib/base/errors";
import { configSchema } from "@/lib/model/config/schema";
import { FIELDS } from "@/lib/model/rows/fields";
import { ingested, load } from "@/test/support/ingest";
import { tempStore } from "@/test/support/store";
import { headOf } from "../input/input";
import type { Item, Reader } from "../input/reader";
import { csvReader } from "./csv";
import { jsonReader } from "./json";

const config = configSchema.parse({});
const chunkSize = fc.integer({ min: 1, max: 40 });
const awkward = fc.string({ unit: fc.constantFrom(...'ab é😀,;\t"\\\n{}[]:\u2028', "\r\n", "NaN"), maxLength: 8 });
const rows = fc.array(fc.record({ maker: awkward, checker: awkward, reason: awkward.map((text) => `r${text}`) }), {
  minLength: 1,
});

async function read(reader: Reader, text: string, size = 4096): Promise<Item[]> {
  const bytes = Buffer.from(text);
  async function* open() {
    for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
  }
  const input = { name: "fuzz", open };
  const items: Item[] = [];
  for await (const some of reader.read(input, { head: await headOf(input), config })) items.push(...some);
  return items;
}

const rowsOf = (items: Item[]) => items.map((item) => ("row" in item ? item.row : item));

test("CSV gives back what a library wrote, cut into any chunks", () =>
  fc.assert(
    fc.asyncProperty(
      rows,
      fc.constantFrom(",", ";", "\t"),
      fc.boolean(),
      chunkSize,
      async (written, delimiter, quoted, size) => {
        const text = stringify(written, { header: true, delimiter, quoted });
        expect(rowsOf(await read(csvReader, text, size))).toEqual(written);
      },
    ),
    { numRuns: 300 },
  ));

test("JSON gives back what was written, in any layout and any chunks", () =>
  fc.assert(
    fc.asyncProperty(rows, chunkSize, async (written, size) => {
      const each = (indent?: number) => written.map((row) => JSON.stringify(row, null, indent));
      const pages = written.map((row) => JSON.stringify([row])).join("");
      for (const text of [
        each().join("\n"),
        each().join("\r"),
        each(2).join("\r\n"),
        JSON.stringify(written, null, 1),
        pages,
      ]) {
        expect(rowsOf(await read(jsonReader, text, size))).toEqual(written);
      }
    }),
    { numRuns: 200 },
  ));

test("a line that is cut anywhere costs no other line", () => {
  const written = [1, 2, 3, 4].map((id) => ({
    maker: `m${id}`,
    reason: id % 2 ? `a, "${id}"` : "plain",
    checker: "c",
  }));
  const formats = [
    [csvReader, stringify(written, { header: true }).trim().split("\n"), 1],
    [jsonReader, written.map((row) => JSON.stringify(row)), 0],
  ] as const;
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...formats), fc.nat(3), fc.nat(), async ([reader, lines, first], torn, cut) => {
      const tear = (line: string) => line.slice(0, 1 + (cut % (line.length - 2)));
      const items = await read(
        reader,
        lines.map((line, index) => (index === first + torn ? tear(line) : line)).join("\n"),
      );
      expect(rowsOf(items)).toMatchObject(
        written.map((row, index) => (index === torn ? { line: first + torn + 1 } : row)),
      );
    }),
    { numRuns: 400 },
  );
});

test.each(["name;value\nx;0,25\ny;0,5\n", "Scores, March\nid;name;value\na;x;0,25\nb;y;0,5\n"])(
  "decimal commas do not pass for the separator in %j",
  async (text) => {
    expect(rowsOf(await read(csvReader, text)).at(-1)).toMatchObject({ name: "y", value: "0,5" });
  },
);

test("an array that is cut anywhere says so", async () => {
  const text = JSON.stringify([{ a: "x" }, { a: [1] }]);
  for (let cut = 1; cut < text.length; cut++) {
    expect((await read(jsonReader, text.slice(0, cut))).at(-1)).toHaveProperty("problem");
  }
});

test("damaged bytes give counts that add up, or a message", async () => {
  const store = tempStore();
  const row = { at: "2026-07-01", maker: "m", checker: "c", verdict: "ok", reason: 'a,"b"' };
  const seeds = [
    stringify([row, row], { header: true }),
    JSON.stringify([row, row], null, 1),
    `${JSON.stringify(row)}\n`.repeat(2),
  ];
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...seeds),
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 }),
      async (seed, edits) => {
        const bytes = Buffer.from(seed);
        for (const [position, byte] of edits) bytes[position % bytes.length] = byte;
        const result = await load(store, bytes).catch((error) =>
          isUserError(error) ? undefined : Promise.reject(error),
        );
        if (result) expect(result.accepted + result.duplicate + result.refused + result.skipped).toBeGreaterThan(0);
        accepted += result?.accepted ?? 0;
      },
    ),
    { numRuns: 300 },
  );
  expect(ingested(store)).toHaveLength(accepted);
});

test("any JSON in any field is loaded or refused", async () => {
  const store = tempStore();
  const base = {
    at: 1.75e9,
    maker: "m",
    checker: "c",
    verdict: "ok",
    proposal: "p",
    truth: "good",
    gate: "g",
    decision: "allow",
  };
  const valid = { ...base, token_id: "t", frozen: true, message_id: "i", result: "clean" };
  const type = fc.constantFrom("verdict", "label", "gate", "approval", "freeze", "send", "scan");
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), awkward, fc.constant({ toString: 1 }));
  const odd = fc.dictionary(fc.constantFrom(...FIELDS, "__proto__", "constructor"), value, { maxKeys: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(type, odd), { minLength: 20, maxLength: 20 }), async (cases) => {
      // A verdict with a truth would be two events.
      const rows = cases.map(([type, fields]) => ({
        ...valid,
        type,
        ...fields,
        ...((type === "verdict" || "type" in fields) && { truth: undefined }),
      }));
      const log = rows.map((row) => JSON.stringify(row)).join("\n");
      const { accepted, duplicate, refused } = await load(store, log);
      expect(accepted + duplicate + refused).toBe(cases.length);
    }),
  );
});

test("any JSON where a list of judges or their columns should be is loaded, skipped or refused", async () => {
  const store = tempStore();
  const judge = fc.record({ name: fc.constantFrom("a", "b"), verdict: fc.constantFrom("pass", "hmm", null) });
  const judges = fc.oneof(
    fc.jsonValue({ maxDepth: 3 }),
    fc.array(fc.oneof(judge, fc.jsonValue({ maxDepth: 1 })), { maxLength: 4 }),
  );
  const mapping = fc.constantFrom(
    {},
    { wide: ["judges.*"] },
    { wide: ["*"] },
    { map: { checker: "judges.*.name", verdict: "judges.*.verdict" } },
    { map: { verdict: "judges.*.*" }, set: { checker: "c" } },
  );
  const property = fc.asyncProperty(judges, mapping, async (judges, mapping) => {
    const row = JSON.stringify({ at: "2026-07-01", maker: "m", judges });
    const { accepted, duplicate, skipped, refused } = await load(store, row, { mapping, via: "request" });
    const items = mapping.map?.checker && Array.isArray(judges) ? judges.length : 1;
    expect(accepted + duplicate + skipped + refused).toBeGreaterThanOrEqual(Math.max(1, items));
  });
  await fc.assert(property, { seed: 14, numRuns: 300 });
});
