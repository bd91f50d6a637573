import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeContent, leafEncoder } from "./leaf";

test("a leaf joined from parts is exactly the JSON of that leaf", () => {
  const text = fc.string({ unit: "binary" });
  const object = fc.dictionary(text, fc.jsonValue());
  const events = fc.record(
    { type: text, at: fc.nat(), data: object, text: object, identity: text, line: fc.nat() },
    { requiredKeys: ["type", "at", "data"] },
  );
  const origins = fc.record({ import: text, source: text, key: text }, { requiredKeys: [] });
  fc.assert(
    fc.property(events, origins, (event, origin) => {
      for (const given of [event, { ...event, text: undefined, encoded: encodeContent(event) }]) {
        const { leaf, json } = leafEncoder(5, origin)(given, 7);
        expect(json).toBe(JSON.stringify(leaf));
        expect(leaf.text === undefined).toBe(event.text === undefined);
      }
    }),
  );
});
