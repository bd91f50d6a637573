// Ingest beside a bare parse and insert, and the disk that a verdict takes.
// BENCH_ROWS sets the size, and BENCH_EVENTS adds a larger load. A million rows need 1.5 GB of disk.
import { createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import Database from "better-sqlite3";
import { count } from "@/lib/base/format";
import { diskPerVerdict } from "./support/disk";
import { markdownTable, timedCommand } from "./support/measure";
import { type RowPlan, verdictRows, writeJsonLines } from "./support/verdict-rows";

const ROWS = Number(process.env.BENCH_ROWS ?? 1_000_000);
const MANY_ROWS = Number(process.env.BENCH_EVENTS ?? 0);

const root = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
const [log, data] = [path.join(root, "verdicts.jsonl"), path.join(root, "data")];
try {
  const table = [["Load", "Seconds", "CPU seconds", "µs a row", "Ratio", "Target", "Peak MB"]];
  const add = (name: string, run: Run, against?: Run, target = "") => {
    const ratio = against ? `${(run.perRow / against.perRow).toFixed(1)}×` : "";
    const times = [run.seconds, run.cpuSeconds, run.perRow].map((time) => time.toFixed(1));
    table.push([name, ...times, ratio, target, run.peakMb?.toFixed(0) ?? ""]);
  };
  const ordered = ingest({ count: ROWS });
  const bare = await bareInsert();
  const disk = diskPerVerdict(data, ROWS);
  add(`${count(ROWS)} rows, bare parse and insert`, bare);
  add("The same through `dissent ingest`", ordered, bare, "4× bare");
  add("Shuffled", ingest({ count: ROWS, shuffled: true }), bare, "7× bare");
  if (MANY_ROWS > 0) add(`${count(MANY_ROWS)} rows`, ingest({ count: MANY_ROWS }), ordered, "1.5× a row");
  console.log(`${markdownTable(table)}\n\n${markdownTable(disk)}`);
} finally {
  rmSync(root, { recursive: true, force: true });
}

interface Run {
  seconds: number;
  cpuSeconds: number;
  perRow: number;
  peakMb?: number;
}

function ingest(plan: RowPlan): Run {
  writeJsonLines(log, verdictRows(plan));
  rmSync(data, { recursive: true, force: true });
  const { seconds, cpuSeconds, peakMb, stdout } = timedCommand(["ingest", log, "--data", data, "--json"]);
  if (JSON.parse(stdout).accepted !== plan.count) throw new Error(`Not every row was loaded: ${stdout}`);
  return { seconds, cpuSeconds, peakMb, perRow: (seconds * 1e6) / plan.count };
}

/** As durable as the store, and with its 10,000 rows a transaction, but with no check, hash, index or rollup. */
async function bareInsert(): Promise<Run> {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  const db = new Database(path.join(root, "bare.db"));
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  db.exec("CREATE TABLE verdicts (at, maker, checker, verdict, proposal, latency_ms, reason); BEGIN");
  const insert = db.prepare("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?)");
  let rows = 0;
  for await (const line of createInterface(createReadStream(log))) {
    const { at, maker, checker, verdict, proposal, latency_ms, reason } = JSON.parse(line);
    insert.run(at, maker, checker, verdict, proposal, latency_ms, reason);
    if (++rows % 10_000 === 0) db.exec("COMMIT; BEGIN");
  }
  db.exec("COMMIT").close();
  const seconds = (performance.now() - started) / 1000;
  const { user, system } = process.cpuUsage(cpuBefore);
  return { seconds, cpuSeconds: (user + system) / 1e6, perRow: (seconds * 1e6) / rows };
}
