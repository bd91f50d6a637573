// How long the gate, Freeze and health take while the store is at each of its biggest jobs. The target is no failure, and
// a 99th percentile under 100 ms. BENCH_ROWS and BENCH_PAIRS set the sizes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, openAsBlob, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "@/lib/base/format";
import { CLI, markdownTable, quantile, timedCommand } from "./support/measure";
import { type Call, callerOf, keyOf, whileServed } from "./support/served";
import { verdictRows, writeJsonLines } from "./support/verdict-rows";

const ROWS = Number(process.env.BENCH_ROWS ?? 1_000_000);
const PAIRS = Number(process.env.BENCH_PAIRS ?? 5000);
const PAUSE_MS = 40;
const MOST_MS = 100;
const CONFIG = {
  defaults: { claims: { error_rate: 0.1, catch_rate: 0.8 } },
  gate: { max_refusals_per_minute: 10_000 },
};
const MESSAGE = JSON.stringify({ action_class: "email", recipients: ["a@example.com"], subject: "s", body: "b" });

/** Each makes one request, and says whether the answer was right. A refusal is logged just as an allow is. */
const PROBES: Record<string, (call: Call, round: number) => Promise<{ ms: number; isRight: boolean }>> = {
  async Gate(call) {
    const { ms, text } = await call("/api/v1/redeem", MESSAGE);
    return { ms, isRight: /"reason":"(no_approval|frozen)"/.test(text) };
  },
  async Freeze(call, round) {
    const asked = JSON.stringify({ frozen: round % 2 === 0 });
    const { ms, text } = await call("/api/v1/freeze", asked);
    return { ms, isRight: text === asked };
  },
  async Health(call) {
    const { ms, status } = await call("/api/health");
    return { ms, isRight: status === 200 };
  },
};

const root = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
const log = path.join(root, "verdicts.jsonl");
const table = [
  ["During", "Seconds", "Requests", "Failed", ...Object.keys(PROBES).map((name) => `${name}, p99`), "Longest"],
];
try {
  await manyPairs(newFolder("pairs"));
  writeJsonLines(log, verdictRows({ count: ROWS }));
  await manyEvents(newFolder("events"));
  await uploaded(newFolder("upload"));
} finally {
  rmSync(root, { recursive: true, force: true });
  console.log(markdownTable(table));
}

async function manyPairs(data: string): Promise<void> {
  writeJsonLines(log, verdictRows({ count: 50 * PAIRS, pairs: PAIRS, days: 28, end: Date.now() }));
  timedCommand(["ingest", log, "--data", data]);
  const key = keyOf(data, "owner");
  await whileServed(data, async ({ url, load }) => {
    const call = callerOf(url, key);
    await during(`The first alert pass at ${count(PAIRS)} pairs`, call, async () => {
      while (JSON.parse((await call("/api/health")).text).last_pass === null) await sleep(200);
    });
    // The probes write to the ledger, so each view is built afresh.
    await during(`Five Reviews at ${count(PAIRS)} pairs`, call, async () => {
      for (let view = 0; view < 5; view++) await load("/");
    });
  });
}

async function manyEvents(data: string): Promise<void> {
  const key = keyOf(data, "owner");
  await whileServed(data, async ({ url }) => {
    const call = callerOf(url, key);
    const loaded = await during(`\`ingest\` of ${count(ROWS)} rows`, call, () => run(data, "ingest", log));
    await during("`rebuild`", call, () => run(data, "rebuild"));
    await during("`erase` of half", call, () =>
      run(data, "erase", "--before", "2025-07-01", "--reason", "A benchmark"),
    );
    await during("`retract` of all", call, () => run(data, "retract", loaded.import, "--reason", "A benchmark"));
  });
  rmSync(data, { recursive: true });
}

async function uploaded(data: string): Promise<void> {
  const key = keyOf(data, "owner");
  await whileServed(data, async ({ url }) => {
    const call = callerOf(url, key);
    const ask = async (...request: Parameters<Call>) => JSON.parse((await call(...request)).text);
    await during("An upload of the same rows", call, async () => {
      const sent = { method: "POST", headers: { authorization: `Bearer ${key}` }, body: await openAsBlob(log) };
      const { id } = await (await fetch(`${url}/api/v1/uploads`, sent)).json();
      const started = await ask(`/api/v1/uploads/${id}/import`, '{"name": "verdicts.jsonl"}');
      let view = { status: "running" };
      for (; view.status === "running"; await sleep(500)) view = await ask(`/api/v1/imports/${started.import}`);
      if (view.status !== "done") throw new Error(`The upload did not load: ${JSON.stringify(view)}`);
    });
  });
}

/** Probes the server for as long as some work takes, and adds a row to the table. */
async function during<Result>(name: string, call: Call, work: () => Promise<Result>): Promise<Result> {
  const started = performance.now();
  let [isWorking, failed] = [true, 0];
  const probing = Object.values(PROBES).map(async (probe) => {
    const times: number[] = [];
    for (; isWorking; await sleep(PAUSE_MS)) {
      const { ms, isRight } = await probe(call, times.length);
      times.push(ms);
      if (!isRight) failed++;
    }
    return times;
  });
  const result = await work().finally(() => (isWorking = false));
  const times = await Promise.all(probing);
  const slowest = times.map((each) => quantile(each, 0.99));
  const figures = [
    (performance.now() - started) / 1000,
    times.flat().length,
    failed,
    ...slowest,
    quantile(times.flat(), 1),
  ];
  table.push([name, ...figures.map((figure) => figure.toFixed(0))]);
  if (failed > 0 || !slowest.every((ms) => ms < MOST_MS)) process.exitCode = 1;
  return result;
}

async function run(data: string, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args, "--data", data, "--json"], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`dissent ${args[0]} exited with ${code}:\n${output}${errors}`);
  return JSON.parse(output);
}

function newFolder(name: string): string {
  const data = path.join(root, name);
  mkdirSync(data);
  writeFileSync(path.join(data, "dissent.yaml"), JSON.stringify(CONFIG));
  return data;
}
