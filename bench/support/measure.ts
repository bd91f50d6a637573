import { spawnSync } from "node:child_process";
import path from "node:path";
import { packageRoot } from "@/lib/base/package-root";

export const CLI = path.join(packageRoot(), "dist", "cli.js");

const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Runs the built CLI to its end, and gives its time and peak memory. */
export function timedCommand(args: string[]): { seconds: number; peakMb: number; stdout: string } {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", PRINT_PEAK, CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0)
    throw new Error(`dissent ${args.join(" ")} exited with ${status}:\n${stdout.slice(0, 2000)}${stderr}`);
  const peaks = [...stderr.matchAll(/^peak (\d+)$/gm)].map(([, kilobytes]) => Number(kilobytes) / 1024);
  return { seconds: (performance.now() - started) / 1000, peakMb: Math.max(...peaks), stdout };
}

/** The median of some runs, in milliseconds, after one that is not counted. */
export async function medianMs(runs: number, work: () => unknown): Promise<number> {
  await work();
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  return quantile(times, 0.5);
}

/** The smallest of some values that at least a share of them do not exceed. */
export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export function markdownTable([heading = [], ...rows]: string[][]): string {
  return [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
