import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { z } from "zod";
import { query } from "@/db/connection";
import { leases } from "@/db/schema/ledger";
import { tempStore } from "@/test/support/store";
import { holdLease, isLeased, releaseLease, withLease } from "./lease";
import { note } from "./notes";
import { sealedKind } from "./sealed";

const NOW = Date.parse("2026-06-01T12:00:00Z");
const LEASE = { name: "job", lastsMs: 1000 };

test("a lease ends when it is released, runs out, or the clock is set back", () => {
  const { db } = tempStore();
  holdLease(db, LEASE, NOW);
  expect([0, 999, 1000, -5000].map((later) => isLeased(db, "job", NOW + later))).toEqual([true, true, false, false]);
  releaseLease(db, "job");
  expect(isLeased(db, "job", NOW)).toBe(false);
});

test("a lease ends at once when its process dies, unless that was on another machine", () => {
  const { db } = tempStore();
  holdLease(db, LEASE, NOW);
  db.update(leases)
    .set({ pid: spawnSync(process.execPath, ["-e", ""]).pid })
    .run();
  expect(isLeased(db, "job", NOW)).toBe(false);
  db.update(leases).set({ host: "elsewhere" }).run();
  expect(isLeased(db, "job", NOW)).toBe(true);
});

test("only one caller at a time works under a lease", async () => {
  const { db } = tempStore();
  const ran = [];
  const work = (name, inner = async () => {}) =>
    withLease(
      db,
      "job",
      () => NOW,
      async () => {
        ran.push(name);
        await inner();
      },
    );
  await work("first", () => work("second"));
  await work("third");
  expect(ran).toEqual(["first", "third"]);
});

test("a note that does not fit its schema is absent, and a sealed row is an error", () => {
  const { db } = tempStore();
  note("n", z.string()).set(db, "text");
  expect(note("n", z.int()).get(db)).toBeUndefined();
  sealedKind("grant", z.string()).put(db, "id", "text");
  expect(() => sealedKind("grant", z.int()).get(db, "id")).toThrow("A sealed grant in the store is damaged");
});

test("a statement that writes is no query", () => {
  expect(() => query(tempStore().db, "DELETE FROM daily")).toThrow("not a query");
});
