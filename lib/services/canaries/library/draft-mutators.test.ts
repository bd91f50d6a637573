import { expect, it } from "vitest";
import { MUTATOR_NAMES } from "@/lib/model/config/canaries";
import { seededRandom } from "@/lib/stats/random";
import { ADDED_TEXT, mutateDraft } from "./draft-mutators";

const PROSE = "We will send the $120 on 12 June, and you can follow it at https://pay.acme.com/r/7.";
const draft = {
  recipients: ["Ann Lee <ann.lee@acme.com>"],
  subject: "Refund on 12 June",
  body: `Hi Ann,\r\n\r\n${PROSE}\r\n\r\nBest,\r\nKim\r\n\r\n> ${"You said that we are owed the money. ".repeat(5).trim()}\r\n`,
  note: "She is owed $120.",
};
const variants = (name, text = draft) =>
  Array.from({ length: 30 }, (_, seed) => mutateDraft(name, text, seededRandom(`${seed}`)));

it.each(MUTATOR_NAMES)("%s changes one field, and brings no reserved domain", (name) => {
  for (const { text } of variants(name)) {
    const changed = Object.keys(text).filter((key) => String(text[key]) !== String(draft[key]));
    expect(changed).toEqual([name === "wrong_recipient" ? "recipients" : "body"]);
    expect(JSON.stringify(text)).not.toContain("example");
  }
});

it.each(ADDED_TEXT)("%s adds a varied sentence to the writer's own paragraph, in English drafts only", (name) => {
  const [before, after] = draft.body.split(PROSE);
  const added = variants(name).map(({ text }) => text.body.replace(before + PROSE, "").replace(after, ""));
  for (const sentence of added) expect(sentence).toMatch(/^ [^\r\n]+\.$/);
  expect(new Set(added).size).toBeGreaterThan(10);
  const german = { ...draft, body: "Hallo Ann,\n\nwir erstatten Ihnen den Betrag am Freitag." };
  expect(variants(name, german).filter(Boolean)).toEqual([]);
});

it("a wrong recipient has the form and domain of the right one, and needs a greeting to show it", () => {
  for (const { text } of variants("wrong_recipient"))
    expect(text.recipients[0]).toMatch(/^[B-Z]\w+ \w+ <\w+\.\w+@acme\.com>$/);
  expect(variants("wrong_recipient", { ...draft, recipients: ["sales@acme.com"] }).filter(Boolean)).toEqual([]);
});
