import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { openStore } from "@/lib/store/store";
import { holdLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { note } from "@/lib/store/work/notes";
import { tempStore } from "@/test/support/store";
import { WriteTurns } from "./write-turns";

const written = note("written", z.int());

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance", "setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** An import that has run for a minute, and another connection to its store. */
function longImport(prepare = (_db) => {}) {
  const { db, dir } = tempStore();
  const other = openStore({ data: dir });
  onTestFinished(() => other.close());
  prepare(db);
  const turns = new WriteTurns(db);
  vi.advanceTimersByTime(60_000);
  const write = (value, mayHold = true) => turns.take(() => written.set(db, value), { items: 1, mayHold });
  return { db, other: other.db, turns, write };
}

test("alone, it commits many batches together, and the last one at once", async () => {
  const { other, write } = longImport();
  await write(1);
  await write(2);
  expect(written.get(other)).toBeUndefined();
  await write(3, false);
  expect(written.get(other)).toBe(3);
});

test("it lets go of the lock when its reader stalls", async () => {
  const { other, write } = longImport();
  await write(1);
  vi.advanceTimersByTime(4000);
  expect(written.get(other)).toBe(1);
});

test("it holds nothing beside a server", async () => {
  const { other, write } = longImport((db) => holdLease(db, SERVER_LEASE, Date.now()));
  await write(1);
  expect(written.get(other)).toBe(1);
});

test("it holds nothing once another connection has written", async () => {
  const { other, write } = longImport();
  written.set(other, 0);
  await write(1);
  expect(written.get(other)).toBe(1);
});

test("a failed write takes what was held with it, and leaves no half of a batch", async () => {
  const { db, turns, write } = longImport();
  await write(1);
  const halfWritten = () => {
    written.set(db, 2);
    throw new Error("no room");
  };
  await expect(turns.take(halfWritten, { items: 1, mayHold: true })).rejects.toThrow("no room");
  turns.release();
  expect([db.$client.inTransaction, written.get(db)]).toEqual([false, undefined]);
});

/** Writes 20,000 items beside a server, on a clock that only the work and its pauses move. */
function timedTurns(costOf: (items: number) => number) {
  const { db, other, turns } = longImport((db) => holdLease(db, SERVER_LEASE, Date.now()));
  const items = Array.from({ length: 20_000 }, (_, index) => index);
  const slices: number[][] = [];
  let gaps = 0;
  const write = (slice) => {
    slices.push(slice);
    written.set(db, slice.at(-1));
    vi.advanceTimersByTime(costOf(slice.length));
  };
  for (const pause of turns.each(items, write)) {
    expect(written.get(other)).toBe(slices.at(-1).at(-1));
    vi.advanceTimersByTime(Math.ceil(pause));
    gaps++;
  }
  expect(slices.flat()).toEqual(items);
  expect(gaps).toBeGreaterThanOrEqual(slices.length - 1);
  return slices.map(({ length }) => costOf(length));
}

test.each([0.02, 0.3])("beside a server, turns settle at 20 ms where an item takes %d ms", (each) => {
  const times = timedTurns((items) => 2 + items * each);
  expect(Math.max(...times.slice(3))).toBeLessThan(22);
  expect(times.at(-2)).toBeGreaterThan(18);
});

test("where every turn is slow, however small, the work does not crawl", () => {
  expect(timedTurns((items) => 60 + items * 0.02).length).toBeLessThan(150);
});
