import { expect, test } from "vitest";
import { fieldChoices, ROW_SCHEMAS, ROW_TYPES } from "@/lib/model/rows/fields";
import { FLAG_WORDS, OUTCOME_WORDS } from "@/lib/model/rows/words";
import { code, expectGenerated, table } from "../support/manual";

function fields(type) {
  const { required } = fieldChoices()[type];
  const rows = Object.entries(ROW_SCHEMAS[type].shape)
    .filter(([field]) => field !== "id")
    .map(([field, { description }]) => {
      expect(description, `The meaning of ${type}.${field}`).toBeTruthy();
      return [required.includes(field) ? `**${code(field)}**` : code(field), description];
    });
  return table(["Field", "Meaning"], rows);
}

function words() {
  const rows = Object.entries({ ...OUTCOME_WORDS, "true or false": FLAG_WORDS }).flatMap(([field, known]) =>
    [...new Set(known.values())].map((ours, index) => [
      index > 0 ? "" : known === FLAG_WORDS ? "A flag, such as `dry_run`" : code(field),
      code(ours),
      [...known.keys()]
        .filter((word) => known.get(word) === ours && word !== ours)
        .join(", ")
        .replaceAll("_", " "),
    ]),
  );
  return table(["Field", "Value", "Also written as"], rows);
}

test("events.md lists each type's fields and words (`npx vitest run manual -u` rewrites it)", async () => {
  await expectGenerated("events.md", (name, names) => {
    expect(names).toEqual([...ROW_TYPES, "words"]);
    return name === "words" ? words() : fields(name);
  });
});
