import { expect, test } from "vitest";
import { markHidden } from "./hidden-characters";

test.each([
  ["pay\u200Bpal", "pay[U+200B]pal"],
  ["a\u202Efdp.exe", "a[U+202E]fdp.exe"],
  ["one\rtwo\u2028\u00A0", "one[U+000D]two[U+2028 U+00A0]"],
  ["\u3164\u00AD\u2800\ud800", "[U+3164 U+00AD U+2800 U+D800]"],
  [`hi${"\u{E0041}".repeat(6)}`, "hi[U+E0041 U+E0041 U+E0041 U+E0041 and 2 more]"],
  ["😀\uFE0F\uFE0F\uFE01", "😀\uFE0F[U+FE0F U+FE01]"],
  ["a\u200Db", "a[U+200D]b"],
  ["Grüße\t你好\r\nשלום ❤️ 👩🏽‍💻 🏳️‍🌈\n", "Grüße\t你好\r\nשלום ❤️ 👩🏽‍💻 🏳️‍🌈\n"],
])("%j", (text, shown) => {
  const parts = markHidden(text).map((part) => (part.hidden ? `[${part.text}]` : part.text));
  expect(parts.join("")).toBe(shown);
});
