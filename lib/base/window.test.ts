import { expect, test } from "vitest";
import { dayOf } from "./days";
import { instantsOf, requestedWindow, weekOf, windowOfWeek } from "./window";

test("ISO weeks cross the new year", () => {
  expect(windowOfWeek("2026-W53")).toEqual({ from: "2026-12-28", to: "2027-01-03" });
  expect(windowOfWeek("2026-w01").from).toBe("2025-12-29");
  expect(["2025-12-29", "2027-01-03"].map(weekOf)).toEqual(["2026-W01", "2026-W53"]);
});

test.each([
  [{ week: "2025-W53" }, /not an ISO week/],
  [{ week: "2026-10" }, /not an ISO week/],
  [{ week: "2026-W10", from: "2026-01-01" }, /not both/],
  [{ from: "2026-02-01", to: "2026-01-01" }, /before it starts/],
])("refuses %o", (query, message) => {
  expect(() => requestedWindow(query)).toThrow(message);
});

test("a day is as long as its zone makes it", () => {
  const { start, end } = instantsOf({ from: "2026-03-29", to: "2026-03-29" }, "Europe/Berlin");
  expect((end - start) / 3_600_000).toBe(23);
  const midnight = Date.parse("2026-01-01T18:15:00Z");
  expect([midnight - 1, midnight].map((at) => dayOf(at, "Asia/Kathmandu"))).toEqual(["2026-01-01", "2026-01-02"]);
});
