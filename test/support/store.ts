import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { buildReport } from "@/lib/figures/report/report";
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
  store.syncConfig(Date.now());
  const problem = store.configProblem();
  if (problem) throw new Error(problem);
  return store;
}

/** Edits the config as the owner would, and puts it in force as the next command or request would. JSON is YAML. */
export function writeConfig(store: Store, settings: string | object, now = Date.now()): void {
  writeFileSync(store.configFile, typeof settings === "string" ? settings : JSON.stringify(settings));
  store.syncConfig(now);
}

export function reportOf(store: Store, window = {}, now = Date.now()) {
  return buildReport(store.db, store.config(), window, now);
}
