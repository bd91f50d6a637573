// How long Compare takes to open beside Pairs, on 14 judges' verdicts with a label on each. The target is twice at most.
// DISSENT_REAL_DATA names the folder that holds the Beyond Consensus data.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { median } from "@/lib/base/collections";
import { count } from "@/lib/base/format";
import { markdownTable, timedCommand } from "./support/measure";
import { whileServed } from "./support/served";

const PAGES = ["/pairs", "/compare", "/compare?a=gemini-2.5-pro&b=gemini-2.5-flash", "/panels"];
const VIEWS = ["first", "repeat"] as const;
const [WARM_UP, ROUNDS] = [5, 21];

const data = path.join(process.env.DISSENT_REAL_DATA ?? "", "beyond-consensus");
if (existsSync(data)) await measure();
else console.log("Skipped: DISSENT_REAL_DATA names no folder with the Beyond Consensus data.");

async function measure(): Promise<void> {
  const dir = mkdtempSync(path.join(tmpdir(), "dissent-bench-"));
  const times = PAGES.map(() => ({ first: [] as number[], repeat: [] as number[] }));
  try {
    copyFileSync(path.join(data, "dissent.yaml"), path.join(dir, "dissent.yaml"));
    const logs = ["verdicts.jsonl", "labels.jsonl"].map((file) => path.join(data, file));
    timedCommand(["ingest", ...logs, "--at", "2026-10-01", "--data", dir, "--json"]);
    await whileServed(dir, async ({ load, touch }) => {
      // The pages take turns, so that whatever else the machine does slows them alike.
      for (let round = -WARM_UP; round < ROUNDS; round++) {
        for (const [index, page] of PAGES.entries()) {
          touch();
          for (const view of VIEWS) {
            const started = performance.now();
            await load(page);
            if (round >= 0) times[index]?.[view].push(performance.now() - started);
          }
        }
      }
    });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
  const medians = times.map((views) => VIEWS.map((view) => median(views[view])));
  const ratios = medians.map((own) => own.map((ms, view) => ms / (medians[0]?.[view] ?? Number.NaN)));
  const cells = (index: number) =>
    medians[index]?.flatMap((ms, view) => [count(ms), `${ratios[index]?.[view]?.toFixed(2)}×`]);
  const heading = ["Page", "First view, ms", "Against Pairs", "Repeat view, ms", "Against Pairs"];
  console.log(markdownTable([heading, ...PAGES.map((page, index) => [page, ...(cells(index) ?? [])])]));
  if (!ratios[1]?.every((ratio) => ratio <= 2)) process.exitCode = 1;
}
