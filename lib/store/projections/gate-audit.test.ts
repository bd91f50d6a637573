import fc from "fast-check";
import { expect, test } from "vitest";
import { query } from "@/db/connection";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { retract } from "@/lib/store/ledger/retract";
import { allow, approval, freeze, LOADED, load, send } from "@/test/support/gate-log";
import { tempStore, writeConfig } from "@/test/support/store";
import { auditProjection } from "./gate-audit";

const minutes = fc.integer({ min: 0, max: 4000 });
const decision = fc.record({
  decision: fc.constantFrom("allow", "refuse"),
  reason: fc.constantFrom(undefined, "frozen"),
  content_hash: fc.constantFrom(undefined, "h"),
  external: fc.boolean(),
  dry_run: fc.boolean(),
});
const row = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(minutes, decision).map(([at, fields]) => allow(at, fields)) },
  minutes.map((at) => approval(at, { token_id: "t" })),
  minutes.map((at) => freeze(at, { frozen: true })),
  minutes.map((at) => send(at, { message_id: "m" })),
);
const rows = fc.array(row, { minLength: 1, maxLength: 30 });

const tablesOf = ({ db }) => auditProjection.tables.map((table) => query(db, `SELECT * FROM ${table}`).all());
const withoutNumbers = (tables) => tables.map((table) => table.map(({ seq, envelope, group_key, ...rest }) => rest));

test("after a retraction and a change of zone, the tables are as if neither had been needed", async () => {
  const property = fc.asyncProperty(rows, rows, async (kept, wrong) => {
    const store = tempStore();
    await load(store, kept);
    const mistake = await load(
      store,
      wrong.map((each) => ({ ...each, id: "wrong" })),
    );
    writeConfig(store, "timezone: Pacific/Auckland");
    retract(store.db, { import: mistake.import, reason: "The wrong file" }, LOADED);

    const clean = tempStore("timezone: Pacific/Auckland");
    await load(clean, kept);
    const tables = tablesOf(store);
    expect(withoutNumbers(tables)).toEqual(withoutNumbers(tablesOf(clean)));
    rebuild(store.db);
    expect(tablesOf(store)).toEqual(tables);
  });
  await fc.assert(property, { seed: 3, numRuns: 12 });
}, 60_000);
