// How many single verdicts a second the server takes, beside a bare server that commits each as durably, and what a post
// costs on a proposal that has many verdicts already. Both targets are a ratio of 3 at most.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { median } from "@/lib/base/collections";
import { packageRoot } from "@/lib/base/package-root";
import { markdownTable, timedCommand } from "./support/measure";
import { type Call, callerOf, keyOf, whileServed } from "./support/served";

const CLIENTS = 20;
const [ROUNDS, ROUND_MS] = [5, 2000];
const BUSY_VERDICTS = 100_000;
const TIMED_POSTS = 201;
const MOST = 3;

const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
let made = 0;
try {
  const ratios = [await postRates(path.join(dir, "rates")), await busyProposal(path.join(dir, "busy"))];
  if (!ratios.every((ratio) => ratio <= MOST)) process.exitCode = 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}

async function postRates(data: string): Promise<number> {
  const script = path.join(packageRoot(), "bench", "support", "bare-server.mjs");
  const bare = spawn(process.execPath, [script, path.join(dir, "bare.db")], { stdio: ["ignore", "pipe", "inherit"] });
  const [ofBare, ofDissent]: [number[], number[]] = [[], []];
  try {
    const [bareUrl] = await once(createInterface(bare.stdout), "line");
    const key = keyOf(data, "writer");
    await whileServed(data, async ({ url }) => {
      // They take turns, so that whatever else the machine does slows them alike. The first turn is not counted.
      for (let round = 0; round <= ROUNDS; round++) {
        ofBare.push(await postsPerSecond(callerOf(bareUrl, key)));
        ofDissent.push(await postsPerSecond(callerOf(url, key)));
      }
    });
  } finally {
    bare.kill();
  }
  const [bareRate, rate] = [median(ofBare.slice(1)), median(ofDissent.slice(1))];
  console.log(
    markdownTable([
      [`Posts from ${CLIENTS} clients`, "A second", "Ratio"],
      ["Bare server", bareRate.toFixed(0), ""],
      ["Dissent", rate.toFixed(0), `${(bareRate / rate).toFixed(2)}×`],
    ]),
  );
  return bareRate / rate;
}

async function postsPerSecond(call: Call): Promise<number> {
  const started = performance.now();
  let posts = 0;
  const client = async () => {
    for (; performance.now() - started < ROUND_MS; posts++) await post(call, verdictOn(crypto.randomUUID()));
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (posts * 1000) / (performance.now() - started);
}

async function busyProposal(data: string): Promise<number> {
  const log = path.join(dir, "busy.jsonl");
  writeFileSync(log, Array.from({ length: BUSY_VERDICTS }, () => verdictOn("busy")).join("\n"));
  timedCommand(["ingest", log, "--data", data]);
  const key = keyOf(data, "owner");
  const [onNew, onBusy]: [number[], number[]] = [[], []];
  await whileServed(data, async ({ url }) => {
    const call = callerOf(url, key);
    for (let round = 0; round < TIMED_POSTS; round++) {
      onNew.push(await post(call, verdictOn(crypto.randomUUID())));
      onBusy.push(await post(call, verdictOn("busy")));
    }
  });
  const [fresh, busy] = [median(onNew), median(onBusy)];
  console.log(
    markdownTable([
      ["One post", "Median ms", "Ratio"],
      ["On a new proposal", fresh.toFixed(1), ""],
      [`On one with ${BUSY_VERDICTS.toLocaleString("en")} verdicts`, busy.toFixed(1), `${(busy / fresh).toFixed(2)}×`],
    ]),
  );
  return busy / fresh;
}

/** Gives how long it took. */
async function post(call: Call, row: string): Promise<number> {
  const { status, text, ms } = await call("/api/v1/events", row);
  if (status !== 200 || JSON.parse(text).accepted !== 1) throw new Error(`A post was not stored: ${text}`);
  return ms;
}

function verdictOn(proposal: string): string {
  const isRejected = ++made % 15 === 0;
  return JSON.stringify({
    id: `v${made}`,
    at: new Date().toISOString(),
    proposal,
    maker: `maker-${made % 10}`,
    checker: `checker-${made % 3}`,
    verdict: isRejected ? "reject" : "approve",
    reason: isRejected
      ? "The total does not match the invoice."
      : "The reply answers the question and cites the order.",
  });
}
