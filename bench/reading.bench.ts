// How reading slows as the ledger grows: the same pairs and days at two sizes, through the built server and CLI.
// BENCH_EVENTS sets the larger size. BENCH_DIR keeps the stores between runs. BENCH_SKIP=bundle leaves out the slow part.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DAY_MS, dayOf } from "@/lib/base/days";
import { count } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { weekOf } from "@/lib/base/window";
import { createCheckpoint, lastVerificationNote } from "@/lib/services/proof/checkpoint";
import { openStore } from "@/lib/store/store";
import { indexReasons } from "@/lib/store/work/search-index";
import { growthTable, medianMs, timedCommand } from "./support/measure";
import { whileServed } from "./support/served";
import { verdictRows, writeJsonLines } from "./support/verdict-rows";

const SIZES = [100_000, Number(process.env.BENCH_EVENTS ?? 10_000_000)];
const PLAN = { pairs: 500, days: 365, end: Math.floor(Date.now() / DAY_MS) * DAY_MS };
const week = weekOf(dayOf(PLAN.end - 8 * DAY_MS, "UTC"));
const pair = { maker: "maker-3", checker: "checker-2" };
const proposal = verdictRows({ ...PLAN, count: 1 }).next().value?.proposal;

const PAGES = {
  "Review page": href("/", { week }),
  "Look up a proposal": href("/evidence/story", { id: proposal }),
  "An event with its proof": href("/evidence/event", { seq: 50_000 }),
  "Evidence, newest": "/evidence",
  "Evidence, one pair": href("/evidence", pair),
  "Evidence, one checker's rejections": href("/evidence", { checker: pair.checker, counted: "disagreed" }),
  "Evidence, a week's rejections": href("/evidence", { week, verdict: "reject" }),
  "Evidence, a verdict that never occurs": href("/evidence", { verdict: "abstain" }),
  "Evidence, text in 6% of reasons": href("/evidence", { q: "invoice" }),
  "Evidence, text in none": href("/evidence", { q: "zebra" }),
};

/** The least that the Review page would need without rollups: each pair's counts for each day of history. */
const SCANS = {
  "the ledger's leaves": `SELECT leaf ->> '$.data.maker', leaf ->> '$.data.checker', (leaf ->> 'at') / ${DAY_MS}, count(*),
    total(leaf ->> '$.data.verdict' = 'reject') FROM ledger GROUP BY 1, 2, 3`,
  "the narrow events table": `SELECT stream, at / ${DAY_MS}, count(*), total(outcome = 'reject') FROM events NOT INDEXED GROUP BY 1, 2`,
};

const root = process.env.BENCH_DIR ?? mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
try {
  const columns: Map<string, number>[] = [];
  for (const size of SIZES) columns.push(await measure(await filledStore(size)));
  const sizes = SIZES.map((size) => `${count(size)} events`);
  console.log(growthTable(sizes, columns));
} finally {
  if (!process.env.BENCH_DIR) rmSync(root, { recursive: true, force: true });
}

/** A store as a server leaves it once its background work has caught up. */
async function filledStore(size: number): Promise<string> {
  const dir = path.join(root, String(size));
  if (!existsSync(dir)) {
    const log = path.join(dir, "verdicts.jsonl");
    mkdirSync(dir, { recursive: true });
    writeFileSync(path.join(dir, "dissent.yaml"), "defaults: { claims: { error_rate: 0.05, catch_rate: 0.8 } }");
    writeJsonLines(log, verdictRows({ ...PLAN, count: size }));
    timedCommand(["ingest", log, "--data", dir, "--json"]);
    rmSync(log);
  }
  const store = openStore({ data: dir });
  store.syncConfig(Date.now());
  while (indexReasons(store.db, 100_000) > 0);
  await createCheckpoint(store.db, { cause: "asked" }, Date.now());
  // Or the weekly verification would start with the server, and take one of the cores.
  lastVerificationNote.set(store.db, {
    ok: true,
    events: 0,
    problems: [],
    checked: [],
    not_checked: [],
    at: Date.now(),
  });
  store.close();
  return dir;
}

async function measure(dir: string): Promise<Map<string, number>> {
  const figures = new Map<string, number>();
  const dissent = (...args: string[]) => timedCommand([...args, "--data", dir, "--json"]);
  await whileServed(dir, async ({ load, touch }) => {
    function firstView(page: string) {
      touch();
      return load(page);
    }
    for (const [name, page] of Object.entries(PAGES))
      figures.set(`${name}, ms`, await medianMs(7, () => firstView(page)));
  });
  figures.set("`dissent report --week`, ms", await medianMs(3, () => dissent("report", "--week", week)));
  for (const [name, query] of Object.entries(SCANS)) figures.set(`A scan of ${name}, ms`, queryMs(dir, query));
  if (process.env.BENCH_SKIP === "bundle") return figures;

  const bundle = path.join(dir, "bundle.zip");
  for (const command of [
    ["export", "--week", week, "--out", bundle],
    ["verify", bundle],
  ]) {
    const { seconds, peakMb } = dissent(...command);
    figures.set(`\`dissent ${command[0]}\`, s`, seconds).set(`\`dissent ${command[0]}\`, peak MB`, peakMb);
  }
  rmSync(bundle);
  return figures;
}

function queryMs(dir: string, query: string): number {
  const store = openStore({ data: dir });
  store.syncConfig(Date.now());
  const started = performance.now();
  store.db.$client.prepare(query).all();
  const elapsed = performance.now() - started;
  store.close();
  return elapsed;
}
