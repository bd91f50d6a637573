// What a server costs while it follows many files that do not change, and how soon it notices one that does.
// It reads the server's CPU time from /proc, so it needs Linux. BENCH_SECONDS sets how long it watches.
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "@/lib/base/format";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { countOfType } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { markdownTable } from "./support/measure";
import { whileServed } from "./support/served";
import { verdictRows } from "./support/verdict-rows";

const FILES = 3000;
const SECONDS = Number(process.env.BENCH_SECONDS ?? 60);
/** For the alert pass and the search index that follow a load. */
const SETTLING_MS = 12_000;
const TICKS_A_SECOND = 100;

const table = [["Followed files", "Share of a core", "Seconds with a write"]];
const delays = [["Change to one idle file", "Stored after, s"]];
for (const files of [0, FILES]) {
  const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
  await measure(dir, files).finally(() => rmSync(dir, { recursive: true, force: true }));
}
console.log(`${markdownTable(table)}\n\n${markdownTable(delays)}`);

async function measure(dir: string, files: number): Promise<void> {
  const rows = verdictRows({ count: 2 * files + 10, days: 7, end: Date.now() });
  const line = () => `${JSON.stringify(rows.next().value)}\n`;
  const log = (index: number) => path.join(dir, "logs", `agent-${index}.jsonl`);
  mkdirSync(path.join(dir, "logs"));
  for (let index = 0; index < files; index++) {
    writeFileSync(log(index), line() + line());
    const written = new Date(Date.now() - 3_600_000 + index * 1000);
    utimesSync(log(index), written, written);
  }
  writeFileSync(path.join(dir, "dissent.yaml"), files > 0 ? "sources: { agents: { follow: logs/*.jsonl } }" : "{}");

  await whileServed(dir, async ({ pid }) => {
    const { db, close } = openStore({ data: dir });
    async function secondsUntil(verdicts: number): Promise<number> {
      const started = performance.now();
      while (countOfType(db, verdictEvent) < verdicts) {
        if (performance.now() - started > 300_000) throw new Error("The server did not read the rows.");
        await sleep(50);
      }
      return (performance.now() - started) / 1000;
    }
    await secondsUntil(2 * files);
    await sleep(SETTLING_MS);

    const version = () => db.$client.pragma("data_version", { simple: true });
    const [started, used] = [performance.now(), cpuSeconds(pid)];
    let writes = 0;
    for (let second = 0; second < SECONDS; second++) {
      const before = version();
      await sleep(1000);
      if (version() !== before) writes++;
    }
    const share = (cpuSeconds(pid) - used) / ((performance.now() - started) / 1000);
    table.push([count(files), `${(100 * share).toFixed(1)}%`, `${writes} of ${SECONDS}`]);

    const changes = {
      "A line is appended": () => appendFileSync(log(1), line()),
      "A new file": () => writeFileSync(log(files), line()),
      "A rotation": () => {
        renameSync(log(2), `${log(2)}.1`);
        writeFileSync(log(2), line());
      },
      "A rewrite": () => writeFileSync(log(3), `${readFileSync(log(3), "utf8").split("\n")[0]}\n${line()}`),
    };
    for (const [name, change] of files > 0 ? Object.entries(changes) : []) {
      // Once the last change has settled, it no longer brings a look at the whole source forward.
      await sleep(3500);
      const wanted = countOfType(db, verdictEvent) + 1;
      change();
      delays.push([name, (await secondsUntil(wanted)).toFixed(1)]);
    }
    close();
  });
}

/** Of all its threads, in the kernel too. */
function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}
