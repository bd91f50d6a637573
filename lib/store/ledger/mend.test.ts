import { readdirSync } from "node:fs";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { verifyStore } from "@/lib/services/proof/verify-store";
import { ledgerSize } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { holdLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { tempStore } from "@/test/support/store";
import { append } from "./append";
import { projectedTables, rebuild } from "./rebuild";
import * as replay from "./replay";

const now = Date.UTC(2027, 0, 1);
const verdict = (index: number, checker = `c${index % 3}`) => ({
  ...{ maker: "m", checker, verdict: index % 4 ? "approve" : "reject", proposal: `p${index % 7}` },
});

async function servedStore() {
  const store = tempStore("panels: { both: { seats: [c0, c1], needs: 2 } }");
  const rows = Array.from({ length: 40 }, (_, index) => ({ ...verdict(index), at: new Date(now - index * 9e6) }));
  await ingestRows(
    store,
    JSON.parse(JSON.stringify(rows.map((row) => ({ ...row, tags: { task: "a" }, content: "x" })))),
  );
  holdLease(store.db, SERVER_LEASE, Date.now());
  const other = openStore({ data: store.dir });
  onTestFinished(() => other.close());
  return { store, other: other.db };
}

afterEach(() => void vi.restoreAllMocks());

test("beside a server, a rebuild of sound tables needs no write lock, and leaves no file", async () => {
  const { store, other } = await servedStore();
  const files = readdirSync(store.dir);
  other.$client.exec("BEGIN IMMEDIATE");
  expect(rebuild(store.db)).toBe(ledgerSize(store.db));
  other.$client.exec("ROLLBACK");
  expect(readdirSync(store.dir)).toEqual(files);
});

test.each([
  ["changed counts", "UPDATE daily SET disagreed = disagreed + 1"],
  ["hidden events", "UPDATE events SET retracted = 1, marks = 0 WHERE outcome = 'reject'"],
  ["added rows", "INSERT INTO events (seq, type, at) VALUES (9000, 'x', 0); INSERT INTO identities VALUES ('x', 1)"],
  ["a lost stream", "DELETE FROM streams WHERE id = (SELECT max(id) FROM streams)"],
  ["swapped names", "UPDATE streams SET checker = checker || '!'; UPDATE streams SET checker = 'c' || (id % 3)"],
  ["lost seats", "DELETE FROM panel_seating"],
  [
    "emptied tables",
    projectedTables()
      .map((table) => `DELETE FROM ${table};`)
      .join(""),
  ],
])("beside a server, it mends %s, and includes the events that arrive meanwhile", async (_, damage) => {
  const { store, other } = await servedStore();
  other.$client.exec(damage);
  expect((await verifyStore(store, {}, now)).ok).toBe(false);
  const { projectRows } = replay;
  let arrived = 0;
  vi.spyOn(replay, "projectRows").mockImplementation((...given) => {
    projectRows(...given);
    if (arrived === 4) return;
    const data = verdict(arrived, arrived % 2 ? `new${arrived}` : "c2");
    append(other, [{ type: "verdict", at: now - ++arrived, data }], { import: `later${arrived}` });
  });
  // In place, it would start by emptying the tables on the store's own connection.
  const changes = () => store.db.$client.prepare("SELECT total_changes()").pluck().get();
  const before = changes();
  expect(rebuild(store.db)).toBe(ledgerSize(store.db));
  expect([arrived, changes()]).toEqual([4, before]);
  expect((await verifyStore(store, {}, now)).problems).toEqual([]);
});
