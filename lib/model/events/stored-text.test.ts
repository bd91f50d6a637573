import Database from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { leafEncoder, textDigest } from "./leaf";
import { wholeText } from "./stored-text";

const AT = Date.UTC(2026, 0, 2);
const data = { maker: "drafter", checker: "judge", verdict: "reject", proposal: "draft-1", latency_ms: 40 };

function stored(event) {
  const { leaf, json, text } = leafEncoder(5, {})({ type: "verdict", at: AT, data, ...event }, 7);
  return { leaf: json, text: text ?? "", digest: leaf.text };
}

test("any row comes back exactly, and SQL can still read the fields beside it", () => {
  const readReason = new Database(":memory:").prepare("SELECT ? ->> 'reason'").pluck();
  const awkward = fc.constantFrom(...'\\"nu01,:{} \n\x01\x0b$&é😀', "\ud83d", '"":"', ',"raw":"', "001", "maker");
  const text = fc.string({ unit: awkward, maxLength: 6 });
  fc.assert(
    fc.property(text, text, text, fc.array(fc.oneof(text, fc.nat(6))), (maker, reason, content, parts) => {
      const row = JSON.stringify({ maker, reason, content });
      const quotes = [maker, reason, content, row, row.replaceAll('":', '": '), `"maker":"${maker}",`, `\n${maker}`];
      const raw = parts.map((part) => quotes[part] ?? part).join("");
      const kept = stored({ data: { maker }, text: { reason, content, raw } });
      const whole = wholeText(kept) ?? "";
      expect(textDigest(whole)).toBe(kept.digest);
      expect(readReason.get(kept.text)).toBe(readReason.get(whole));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

const reason = 'The "total" is wrong.';
test.each([
  ["JSON", JSON.stringify({ at: new Date(AT), ...data, reason })],
  ["Python's JSON", `{"proposal": "draft-1", "reason": ${JSON.stringify(reason)}}`],
  ["JSON with other names", JSON.stringify({ item: "draft-1", why: reason })],
  ["a table", `draft-1\t${reason}`],
])("a row of %s stores neither the reason nor the proposal again", (_format, raw) => {
  const kept = stored({ text: { reason, raw } });
  expect([kept.text.match(/total/g), kept.text.match(/draft-1/g)]).toEqual([["total"], null]);
  expect(JSON.parse(wholeText(kept) ?? "")).toMatchObject({ reason, raw });
});

test("a text that is already stored keeps its meaning", () => {
  const named = { id: "i", content_hash: "h", maker_model: "mm", checker_model: "cm" };
  const leaf = JSON.stringify({ at: AT, data: { ...data, ...named } });
  const others = '"content":"c","input":"n","reason":"r","subject":"s","note":"o",';
  const row =
    "\x0b\x0c\x01\x0d\x02\x0e\x03\x0f\x04 \x10\x04 \x11\x04\x12\x04\x13\x04\x14\x04\x15\x04\x16\x04\x17\x04\x18\x04\x19\x04";
  const salt = "s".repeat(22);
  expect(JSON.parse(wholeText({ leaf, text: `{${others}"":"${salt}${row}"}` }) ?? "")).toMatchObject({
    salt,
    raw: '"content":"c","input":"n"}"reason": "r", "s"o 2026-01-02T00:00:00.000Z draft-1ihmmcmdrafterjudgereject40',
  });
});

test("no change to one character of a stored text still gives its digest", () => {
  const kept = stored({ text: { reason, raw: JSON.stringify({ ...data, reason }) } });
  for (let index = 0; index < kept.text.length; index++) {
    for (const other of ["", "!", "\x05", "\x1f"]) {
      const text = kept.text.slice(0, index) + other + kept.text.slice(index + 1);
      expect(textDigest(wholeText({ ...kept, text }) ?? "")).not.toBe(kept.digest);
    }
  }
});
