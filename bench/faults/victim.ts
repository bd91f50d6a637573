import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { packageRoot } from "@/lib/base/package-root";

/** Where a process dies: just before its nth statement that changes the store, or a moment after starting it. */
export interface KillPoint {
  statement: number;
  by: "self" | "parent";
}

export interface Ending {
  killed: boolean;
  code: number | null;
  output: string;
  /** How many statements it ran, where it lived to say. */
  statements?: number;
}

/** Starts the built CLI, to be killed with SIGKILL at `point` if it gets that far. */
export function startVictim({ cli, dir }: { cli: string; dir: string }, args: string[], point?: KillPoint) {
  const trigger = path.join(packageRoot(), "bench", "faults", "trigger.cjs");
  const child = spawn(process.execPath, ["--require", trigger, cli, ...args, "--data", dir, "--json"], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    env: {
      ...process.env,
      DISSENT_PACKAGE_ROOT: packageRoot(),
      FAULT_STATEMENT: String(point?.statement ?? 0),
      FAULT_BY: point?.by,
    },
  });
  const [, stdout, stderr, reports] = child.stdio as unknown as [null, Readable, Readable, Readable];
  let output = "";
  let statements: number | undefined;
  for (const stream of [stdout, stderr]) stream.on("data", (text) => (output += text));
  createInterface(reports).on("line", (line) => {
    if (line === "kill") child.kill("SIGKILL");
    else statements = Number(line);
  });
  const ended = once(child, "close").then(
    ([code, signal]): Ending => ({ killed: signal === "SIGKILL", code, output, statements }),
  );
  const firstLine = once(createInterface(stdout), "line").then(([line]) => line as string);
  return { ended, firstLine: Promise.race([firstLine, ended.then(() => undefined)]), stop: () => child.kill() };
}
