// How the Review page slows with the number of pairs, through the built server, and how long an alert pass then holds the
// write lock. BENCH_DIR keeps the stores between runs.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS } from "@/lib/base/days";
import { count } from "@/lib/base/format";
import { evaluate } from "@/lib/services/alerts/evaluate";
import { createCheckpoint, lastVerificationNote } from "@/lib/services/proof/checkpoint";
import { buildReview } from "@/lib/services/review/review";
import { seededRandom } from "@/lib/stats/random";
import { openStore, type Store } from "@/lib/store/store";
import { holdLease, SERVER_LEASE } from "@/lib/store/work/lease";
import { indexReasons } from "@/lib/store/work/search-index";
import { growthTable, medianMs, quantile, timedCommand } from "./support/measure";
import { whileServed } from "./support/served";
import { writeJsonLines } from "./support/verdict-rows";

const SIZES = [500, 5000];
const WEEKS = 4;
const DAYS_A_WEEK = 3;
const A_DAY = 5;
const FIRST_VIEWS = 5;
const CLAIMS = "defaults: { claims: { error_rate: 0.4, catch_rate: 0.8 } }";
/** Messages are queued for it, and never sent. */
const CHANNEL = 'alerts: { channels: [{ webhook: "http://127.0.0.1/unused" }] }';

const root = process.env.BENCH_DIR ?? mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
try {
  const columns: Map<string, number>[] = [];
  for (const pairs of SIZES) columns.push(await measure(await filledStore(pairs)));
  const sizes = SIZES.map((pairs) => `${count(pairs)} pairs`);
  console.log(growthTable(sizes, columns));
} finally {
  if (!process.env.BENCH_DIR) rmSync(root, { recursive: true, force: true });
}

/** Of every 20 pairs, two stop disagreeing after a week, one falls silent and one fails to answer in the last week. */
function* verdicts(pairs: number) {
  const random = seededRandom("review");
  const end = Date.now() - 3_600_000;
  for (let day = WEEKS * DAYS_A_WEEK - 1; day >= 0; day--) {
    const weeksAgo = day / DAYS_A_WEEK;
    for (let pair = 0; pair < pairs; pair++) {
      const lot = Math.floor(pair / 10 + pair) % 20;
      if (lot === 2 && weeksAgo < 2) continue;
      for (let index = 0; index < A_DAY; index++) {
        const decided = random() < (lot < 2 && weeksAgo < 3 ? 0 : 0.4) ? "reject" : "approve";
        yield {
          at: new Date(end - weeksAgo * 7 * DAY_MS - index * 1000).toISOString(),
          maker: `maker-${Math.floor(pair / 10)}`,
          checker: `checker-${Math.floor(pair / 100)}-${pair % 10}`,
          verdict: lot === 3 && weeksAgo < 1 ? "error" : decided,
          proposal: `${pair}-${day}-${index}`,
        };
      }
    }
  }
}

async function filledStore(pairs: number): Promise<string> {
  const dir = path.join(root, String(pairs));
  if (existsSync(dir)) return dir;
  const log = path.join(dir, "verdicts.jsonl");
  mkdirSync(dir, { recursive: true });
  writeFileSync(path.join(dir, "dissent.yaml"), `${CLAIMS}\n${CHANNEL}`);
  writeJsonLines(log, verdicts(pairs));
  timedCommand(["ingest", log, "--data", dir, "--json"]);
  rmSync(log);
  const store = openStore({ data: dir });
  while (indexReasons(store.db, 100_000) > 0);
  await createCheckpoint(store.db, { cause: "asked" }, Date.now());
  store.close();
  return dir;
}

async function measure(filled: string): Promise<Map<string, number>> {
  const dir = `${filled}-served`;
  cpSync(filled, dir, { recursive: true });
  const store = openStore({ data: dir });
  try {
    store.syncConfig(Date.now());
    const figures = firstPass(store);
    // Or the server would be delivering those alerts, and verifying the ledger, while the page is timed.
    writeFileSync(store.configFile, CLAIMS);
    lastVerificationNote.set(store.db, {
      ok: true,
      events: 0,
      problems: [],
      checked: [],
      not_checked: [],
      at: Date.now(),
    });
    const { items } = buildReview(store.db, store.config(), undefined, Date.now());
    figures.set("Problems in the review", items.flatMap(({ entries }) => entries).length);

    await whileServed(dir, async ({ load, touch }) => {
      await load("/");
      // The server's own first passes.
      await sleep(3000);
      const afterAWrite = () => {
        touch();
        return load("/");
      };
      figures.set("First view, ms", await medianMs(FIRST_VIEWS, afterAWrite));
      figures.set("Repeat view, ms", await medianMs(21, () => load("/")));
    });
    return figures;
  } finally {
    store.close();
    rmSync(dir, { recursive: true });
  }
}

/** The pass that opens every alert at once. A transaction is timed from taking the write lock to the end of its commit. */
function firstPass(store: Store): Map<string, number> {
  const sqlite = store.db.$client;
  holdLease(store.db, SERVER_LEASE, Date.now());
  const held: number[] = [];
  const exec = sqlite.exec.bind(sqlite);
  let began = 0;
  sqlite.exec = (source) => {
    exec(source);
    if (source === "BEGIN IMMEDIATE") began = performance.now();
    if (source === "COMMIT") held.push(performance.now() - began);
    return sqlite;
  };
  const started = performance.now();
  const opened = evaluate(store, Date.now())?.opened.length ?? 0;
  return new Map([
    ["Alerts opened by the first pass", opened],
    ["That pass, ms", performance.now() - started],
    ["Its median hold of the write lock, ms", quantile(held, 0.5)],
    ["Its longest hold, ms", quantile(held, 1)],
  ]);
}
