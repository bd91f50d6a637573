import { spawnSync } from "node:child_process";
import path from "node:path";
import { count } from "@/lib/base/format";
import { packageRoot } from "@/lib/base/package-root";

export const CLI = path.join(packageRoot(), "dist", "cli.js");

const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error("usage",JSON.stringify(process.resourceUsage())))';

/** Runs the built CLI to its end, and gives its time, the CPU time of all its threads, and its peak memory. */
export function timedCommand(args: string[]): { seconds: number; cpuSeconds: number; peakMb: number; stdout: string } {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", PRINT_USAGE, CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0)
    throw new Error(`dissent ${args.join(" ")} exited with ${status}:\n${stdout.slice(0, 2000)}${stderr}`);
  const seconds = (performance.now() - started) / 1000;
  // Each thread prints the whole process's figures as it ends.
  const usages = [...stderr.matchAll(/^usage (.*)$/gm)].map(([, json = ""]): NodeJS.ResourceUsage => JSON.parse(json));
  const cpuSeconds = Math.max(...usages.map((usage) => usage.userCPUTime + usage.systemCPUTime)) / 1e6;
  return { seconds, cpuSeconds, peakMb: Math.max(...usages.map(({ maxRSS }) => maxRSS)) / 1024, stdout };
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

/** A table of the same measures at two sizes, with the ratio of each. */
export function growthTable(sizes: string[], [small, large]: Map<string, number>[]): string {
  const rows = [...(small ?? [])].map(([name, atSmall]) => {
    const atLarge = large?.get(name) ?? Number.NaN;
    return [name, count(atSmall), count(atLarge), `${(atLarge / atSmall).toFixed(1)}×`];
  });
  return markdownTable([["Measure", ...sizes, "Ratio"], ...rows]);
}

export function markdownTable([heading = [], ...rows]: string[][]): string {
  return [heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
