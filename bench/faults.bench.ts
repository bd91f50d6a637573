import { runFaults } from "./faults/run";
import { markdownTable } from "./support/measure";

const kills = Number(process.env.BENCH_KILLS ?? 1000);
const seed = process.env.BENCH_SEED ?? "1";
const started = performance.now();
const { tally, faults } = await runFaults({ kills, seed, onProgress: (done) => console.error(`${done} kills`) });

const rows = Object.entries(tally).sort(([a], [b]) => a.localeCompare(b));
console.log(markdownTable([["Count", ""], ...rows.map(([name, count]) => [name, String(count)])]));
console.log(`\nSeed ${seed}, ${Math.round((performance.now() - started) / 1000)} s, ${faults.length} faults.`);
for (const fault of faults) console.log(fault);
if (faults.length > 0) process.exitCode = 1;
