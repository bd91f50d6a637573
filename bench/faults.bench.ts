import path from "node:path";
import { build } from "esbuild";
import { packageRoot } from "@/lib/base/package-root";
import { runFaults } from "./faults/run";
import { CLI, markdownTable } from "./support/measure";

const kills = Number(process.env.BENCH_KILLS ?? 1000);
const seed = process.env.BENCH_SEED ?? "1";

// Most of a command's time goes on finding its dependencies' files, so they are joined to the built CLI.
const outdir = path.join(packageRoot(), "node_modules", ".cache", "dissent-bench", "faults");
await build({
  entryPoints: [CLI],
  outdir,
  outExtension: { ".js": ".mjs" },
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  mainFields: ["module", "main"],
  external: ["better-sqlite3", "next", "@ast-grep/*"],
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  logLevel: "error",
});
const cli = path.join(outdir, "cli.mjs");

const started = performance.now();
const { tally, faults } = await runFaults({ cli, kills, seed, onProgress: (done) => console.error(`${done} kills`) });

const rows = Object.entries(tally).sort(([a], [b]) => a.localeCompare(b));
console.log(markdownTable([["Count", ""], ...rows.map(([name, count]) => [name, String(count)])]));
console.log(`\nSeed ${seed}, ${Math.round((performance.now() - started) / 1000)} s, ${faults.length} faults.`);
for (const fault of faults) console.log(fault);
if (faults.length > 0) process.exitCode = 1;
