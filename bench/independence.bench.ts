// How a week's report grows with the ledger: 500 pairs over a year, with every optional field, labels and a panel.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DAY_MS } from "@/lib/base/days";
import { windowOfWeek } from "@/lib/base/window";
import { observeIndependence } from "@/lib/figures/independence/observe";
import { findPanels } from "@/lib/figures/panels/joint";
import { buildReport, reportContext } from "@/lib/figures/report/report";
import type { NewEvent } from "@/lib/model/events/leaf";
import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { spotChecks } from "@/lib/services/spot-checks/sample";
import { seededRandom } from "@/lib/stats/random";
import { append } from "@/lib/store/ledger/append";
import { openStore, type Store } from "@/lib/store/store";
import { medianMs } from "./support/measure";

const SIZES = (process.env.BENCH_VERDICTS ?? "100000,1000000").split(",").map(Number);
const NOW = Date.parse("2026-06-08T00:00:00Z");
const WEEK = "2026-W23";
const CONFIG = `defaults: { claims: { error_rate: 0.05, catch_rate: 0.8 } }
panels: { board: { seats: [checker-0, checker-1], needs: 2 } }`;

for (const verdicts of SIZES) {
  const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
  writeFileSync(path.join(dir, "dissent.yaml"), CONFIG);
  const store = openStore({ data: dir });
  store.syncConfig(Date.now());
  const { db } = store;
  const config = store.config();
  fill(store, verdicts);
  const window = windowOfWeek(WEEK);
  const context = reportContext(db, config, window, NOW);
  const started = performance.now();
  spotChecks(db, config, { week: WEEK }, NOW);
  const drawMs = performance.now() - started;
  const timed = async (work: () => unknown) => Math.round(await medianMs(5, work));
  console.log({
    verdicts,
    report_ms: await timed(() => buildReport(db, config, window, NOW)),
    of_which_daily_counts_ms: await timed(() => reportContext(db, config, window, NOW)),
    of_which_caps_ms: await timed(() => observeIndependence(context)),
    of_which_joint_misses_ms: await timed(() => findPanels(context)),
    first_spot_check_draw_ms: Math.round(drawMs),
  });
  store.close();
  rmSync(dir, { recursive: true });
}

/** 250 makers with two checkers each. One maker in 25 is before the panel, and 2,000 proposals are labelled. */
function fill({ db }: Store, verdicts: number): void {
  const random = seededRandom("independence");
  const proposals = verdicts / 2;
  let batch: NewEvent[] = [];
  for (let n = 0; n < proposals; n++) {
    const at = NOW - Math.ceil(365 * DAY_MS * (1 - n / proposals));
    const [maker, proposal, isBad] = [Math.floor(random() * 250), `p${n}`, random() < 0.06];
    for (const seat of [0, 1]) {
      const names = { maker: `maker-${maker}`, checker: `checker-${(maker % 25) * 2 + seat}`, proposal };
      const models = { maker_model: "claude-sonnet-4-5", checker_model: "gpt-5" };
      const seen = { maker_context: "a", checker_context: "b", content_hash: proposal, latency_ms: 900 };
      const verdict = isBad && random() < 0.8 ? "reject" : "approve";
      batch.push(verdictEvent.create(at, { ...names, ...models, ...seen, verdict }));
    }
    if (random() < 2000 / proposals) batch.push(labelEvent.create(at, { proposal, truth: isBad ? "bad" : "good" }));
    if (batch.length < 20_000) continue;
    append(db, batch);
    batch = [];
  }
  append(db, batch);
}
