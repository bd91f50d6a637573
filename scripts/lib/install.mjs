import { existsSync } from "node:fs";
import path from "node:path";
import { fail, npm, readJson, root, run, succeeds } from "./run.mjs";

const OPEN_SQLITE = [process.execPath, "--eval", "new (require('better-sqlite3'))(':memory:')"];
const PROGRESS = { stdio: ["ignore", process.stderr, process.stderr] };

/** Brings node_modules in line with the lockfile and with this Node. Uses nothing but Node, as a fresh clone must. */
export function ensureDependencies() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Dissent needs Node 20.19 or later. This is ${process.version}.`);

  if (!matchesLockfile()) {
    console.error("Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.");
    run(npm("ci", "--include=dev", "--no-audit", "--no-fund"), PROGRESS);
  }
  if (!succeeds(OPEN_SQLITE, { stdio: "ignore" })) {
    console.error(`Rebuilding SQLite for Node ${process.version}.`);
    run(npm("rebuild", "better-sqlite3"), PROGRESS);
  }
}

function matchesLockfile() {
  const { packages } = readJson(path.join(root, "package-lock.json"));
  return Object.entries(packages).every(([folder, locked]) => {
    if (folder === "" || locked.optional || locked.devOptional) return true;
    const manifest = path.join(root, folder, "package.json");
    return existsSync(manifest) && readJson(manifest).version === locked.version;
  });
}
