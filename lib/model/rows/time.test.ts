import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { instantsIn, readTime } from "./time";

const INSTANT = Date.UTC(2026, 2, 25, 14, 5, 9);

test.each([
  "2026-03-25T14:05:09Z",
  "2026-03-25t14:05:09.000999z",
  "2026-03-25 19:35:09+05:30",
  "2026-03-25 06:05:09-08",
  "2026-03-25 15:05:09 +0100 CET",
  "2026-03-25T15:05:09+01:00[Europe/Berlin]",
  "2026-03-25 14:05:09 UTC",
  "20260325T140509Z",
  "Wed, 25 Mar 2026 14:05:09 GMT",
  "Wed Mar 25 2026 15:05:09 GMT+0100 (Central European Standard Time)",
  "Wed Mar 25 10:05:09 EDT 2026",
  "25/Mar/2026:14:05:09 +0000",
  INSTANT / 1000,
  `${INSTANT / 1000}.0004`,
  INSTANT,
  INSTANT * 1000,
  `${INSTANT}999999`,
  "1.774447509e9",
])("%s names its instant", (text) => {
  expect(readTime(text)).toEqual({ written: INSTANT, zoned: true });
});

test.each([
  "2026-03-25 14:05:09",
  "2026-03-25 14:05:09,000",
  "2026/3/25 14:05:09",
  "20260325140509",
  "3/25/2026, 2:05:09 PM",
  "3/25/26 2:05:09\u202Fpm",
  "25.03.2026 14:05:09",
  "25-Mar-26 14:05:09",
  "March 25th, 2026 at 2:05:09 p.m.",
])("%s is a wall clock", (text) => {
  expect(readTime(text)).toEqual({ written: INSTANT, zoned: false });
});

test.each([
  ...["2026-02-30", "2026-02-30T10:00:00Z", "2026-13-01T10:00:00Z", "2026-03-25 25:00", "2026-03-25 14:05 IST"],
  ...["25 March", "yesterday", "14:05", "1.77445E+12", "1969-01-01", 0, 46_106, -1, true, [INSTANT]],
])("%j is refused", (value) => {
  expect(readTime(value)).toHaveProperty("fault");
});

test.each(["202609010930", "20260901T0930", "20260901_0930"])("%s needs no seconds", (text) => {
  expect(readTime(text)).toEqual({ written: Date.UTC(2026, 8, 1, 9, 30), zoned: false });
});

test.each([
  ["260901093000", /is not a time/],
  ["639238518000000000", /is not a time/],
  ["46266.375", /Excel serial date/],
  ["46266,375", /Excel serial date/],
  ["09:30", /time of day alone/],
  ["26-09-01", /year has two digits/],
  ["26.09.01 09:30", /year has two digits/],
])("%s lands on no wrong day", (text, cause) => {
  expect(readTime(text)).toMatchObject({ fault: expect.stringMatching(cause) });
});

test("a given order settles a two-digit year", () => {
  expect(readTime("26-09-01", "ymd")).toMatchObject({ written: Date.UTC(2026, 8, 1) });
  expect(readTime("25-09-26", "dmy")).toMatchObject({ written: Date.UTC(2026, 8, 25) });
});

test("a given order settles a date, and refuses one that contradicts it", () => {
  expect(readTime("03/04/2026")).toMatchObject({ needsOrder: true });
  expect(readTime("03/04/2026", "dmy")).toMatchObject({ written: Date.UTC(2026, 3, 3) });
  expect(readTime("25/04/2026", "mdy")).toHaveProperty("fault");
});

test("every unit of an epoch gives the same millisecond", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1e12, max: 4e12 }), (written) => {
      for (const value of [written / 1000, written, `${written}000`, `${written}000000`]) {
        expect(readTime(value)).toEqual({ written, zoned: true });
      }
    }),
  );
});

test.each(["Europe/Berlin", "America/New_York", "Australia/Lord_Howe"])(
  "wall clocks in %s come back as written",
  (zone) => {
    const instantOf = instantsIn(zone);
    const changes = ["2026-03-07", "2026-03-28", "2026-04-04", "2026-10-03", "2026-10-24", "2026-10-31"];
    for (const day of changes) {
      for (let hour = 0; hour < 48; hour += 0.5) {
        const local = DateTime.fromMillis(Date.parse(day) + hour * 3_600_000, { zone });
        const written = local.setZone("UTC", { keepLocalTime: true }).toMillis();
        expect(instantOf({ written, zoned: false })).toBe(Math.min(...local.getPossibleOffsets().map(Number)));
      }
    }
  },
);
