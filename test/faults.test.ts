import { expect, test } from "vitest";
import { runFaults } from "@/bench/faults/run";
import { CLI } from "./support/cli";

test("kills at seeded points lose nothing and double nothing", { timeout: 300_000 }, async () => {
  const { tally, faults } = await runFaults({ cli: CLI, kills: 8, seed: "suite" });
  expect(faults).toEqual([]);
  expect(tally["Stores verified"]).toBe(1);
  for (const done of ["Kills of serve", "Events acknowledged", "Alerts"]) expect(tally[done]).toBeGreaterThan(0);
});
