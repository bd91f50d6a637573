import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { buildReport } from "@/lib/report/report";
import { openStore, type Store } from "@/lib/store/store";

/** A real store in a folder of its own, removed when the test ends. */
export function tempStore(config?: string): Store {
  const dir = mkdtempSync(path.join(tmpdir(), "dissent-"));
  if (config !== undefined) writeFileSync(path.join(dir, "dissent.yaml"), config);
  const store = openStore({ data: dir });
  onTestFinished(() => {
    store.close();
    rmSync(dir, { recursive: true, force: true });
  });
  const problem = store.configProblem();
  if (problem) throw new Error(problem);
  return store;
}

export function reportOf(store: Store, window = {}, now = Date.now()) {
  return buildReport(store.db, store.config(), window, now);
}
