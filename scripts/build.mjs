// Usage: build.mjs [--cli | --if-stale]
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "./lib/bundle.mjs";
import { emitDeclarations } from "./lib/declarations.mjs";
import { filesUnder, root, run, tool } from "./lib/run.mjs";

const SOURCE_FOLDERS = ["app", "db", "lib", "public", "seeds"];
const SETTINGS = ["next.config.mjs", "package.json", "package-lock.json", "postcss.config.mjs", "tsconfig.json"];
// `next build` empties this folder first, so a build that fails leaves no stamp.
const STAMP = path.join(root, ".next/source-hash");

const { values: flags } = parseArgs({ options: { cli: { type: "boolean" }, "if-stale": { type: "boolean" } } });

await bundle();
if (!flags.cli) {
  emitDeclarations();
  buildPages();
}

/** The one slow step, and so the one that --if-stale can skip. */
function buildPages() {
  const hash = sourceHash();
  if (flags["if-stale"] && existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash) return;
  run(tool("next", "next", "build"), {
    env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
    // Progress goes to standard error, which leaves `npm pack` and `npm run demo -- --json` their own output.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  writeFileSync(STAMP, hash);
}

/** By content, since a checkout or a copy changes modification times. */
function sourceHash() {
  const sources = SOURCE_FOLDERS.flatMap(filesUnder).filter((file) => !file.endsWith(".test.ts"));
  const digest = createHash("sha256");
  for (const file of [...SETTINGS, ...sources]) digest.update(`${file}\0`).update(readFileSync(path.join(root, file)));
  return digest.digest("hex");
}
