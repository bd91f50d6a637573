import { expect, test } from "vitest";
import { placeLabels } from "./place-labels";

const area = { x: 0, y: 0, width: 300, height: 200 };
const crowd = (length, x, y) => Array.from({ length }, (_, n) => ({ x: x + (n % 3), y, text: String(10 + n) }));

test.each([
  [150, 100],
  [1, 100],
])("the labels of five points at %i, %i neither overlap nor leave the plot", (x, y) => {
  const spots = placeLabels(crowd(5, x, y), area);
  for (const [index, spot] of spots.entries()) {
    expect(Math.min(spot.x - 7, spot.y - 6)).toBeGreaterThanOrEqual(0);
    for (const other of spots.slice(0, index))
      expect(Math.abs(other.x - spot.x) >= 14 || Math.abs(other.y - spot.y) >= 12).toBe(true);
  }
});

test("where there is no room, the last points go unlabelled", () => {
  const spots = placeLabels(crowd(60, 150, 100), area);
  expect([spots[0], spots[59]]).toEqual([{ x: 150, y: 87 }, null]);
});
