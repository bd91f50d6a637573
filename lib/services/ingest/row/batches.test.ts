import fc from "fast-check";
import { expect, test } from "vitest";
import { slicesOf } from "./batches";

test("slices hold every event and refusal once and in order, and never part those of one row", () => {
  const row = fc.record({ events: fc.nat(3), refused: fc.nat(2) });
  fc.assert(
    fc.property(fc.array(row, { maxLength: 30, size: "max" }), fc.integer({ min: 1, max: 9 }), (rows, size) => {
      const all = (kind) =>
        rows.flatMap((counts, line) => Array.from({ length: counts[kind] }, (_, n) => ({ line, row: `${line}`, n })));
      const batch = { events: all("events"), refused: all("refused"), skipped: { blank: 1 }, isLast: true };
      const slices = [...slicesOf(batch, () => size)];
      expect(slices.flatMap(({ events }) => events)).toEqual(batch.events);
      expect(slices.flatMap(({ refused }) => refused)).toEqual(batch.refused);
      expect(slices.filter(({ isLast, skipped }) => isLast || skipped.blank)).toEqual([slices.at(-1)]);
      const lines = slices.map(({ events, refused }) => [...events, ...refused].map(({ line }) => line));
      expect(lines.flatMap((each) => [...new Set(each)])).toHaveLength(new Set(lines.flat()).size);
      expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(size + 5);
    }),
    { seed: 1 },
  );
});
