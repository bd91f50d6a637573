import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

/** The built CLI. `npm run build:cli` is enough for `dissent`; `serve` and `demo` need `npm run build`. */
export const CLI = path.resolve(import.meta.dirname, "../../dist/cli.js");

const START_TIMEOUT_MS = 90_000;

export interface RunOptions {
  env?: Record<string, string>;
  cwd?: string;
  /** Written to standard input. */
  input?: string | Buffer;
  /** False leaves out --json, to see what a person sees. */
  json?: boolean;
}

export interface Server {
  url: string;
  /** The demo's one-time login link. `serve` gives one only to a terminal: use `dissent login`. */
  login: string;
  pid: number;
  /** What the server has written to standard error so far. */
  stderr(): string;
  /** SIGTERM. Gives the exit code. */
  stop(): Promise<number | null>;
  /** SIGKILL, as in a crash. */
  kill(): Promise<number | null>;
}

/** Runs one command to its end, without blocking servers that the test itself runs. */
export async function dissent(dataDir: string, args: string[], options: RunOptions = {}) {
  const { output, closed } = start(dataDir, args, options);
  const code = await closed;
  return {
    code,
    ...output,
    get json() {
      try {
        return JSON.parse(output.stdout);
      } catch {
        throw new Error(`dissent ${args.join(" ")} printed no JSON (exit ${code}):\n${output.stdout}${output.stderr}`);
      }
    },
  };
}

export function serve(dataDir: string, args: string[] = [], options: RunOptions = {}): Promise<Server> {
  return startServer(dataDir, ["serve", "--port", "0", ...args], options);
}

export function demo(dataDir: string, args: string[] = [], options: RunOptions = {}): Promise<Server> {
  return startServer(dataDir, ["demo", "--port", "0", ...args], options);
}

let keysMade = 0;

export async function createKey(dataDir: string, role: string, name = `${role}-${++keysMade}`): Promise<string> {
  return (await dissent(dataDir, ["keys", "create", "--role", role, "--name", name])).json.key;
}

export function tempDir(): string {
  return mkdtempSync(path.join(tmpdir(), "dissent-test-"));
}

export function removeDir(dir: string): void {
  rmSync(dir, { recursive: true, force: true });
}

async function startServer(dataDir: string, args: string[], options: RunOptions): Promise<Server> {
  const { child, output, closed } = start(dataDir, args, options);
  const end = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return closed;
  };
  try {
    const [line] = await Promise.race([
      once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(START_TIMEOUT_MS) }),
      closed.then((code) => Promise.reject(new Error(`it exited with ${code}`))),
    ]);
    const { url, login } = JSON.parse(line);
    return {
      url,
      login,
      pid: child.pid as number,
      stderr: () => output.stderr,
      stop: () => end("SIGTERM"),
      kill: () => end("SIGKILL"),
    };
  } catch (cause) {
    await end("SIGKILL");
    throw new Error(`dissent ${args[0]} did not start:\n${output.stdout}${output.stderr}`, { cause });
  }
}

function start(dataDir: string, args: string[], { env, cwd, input, json = true }: RunOptions) {
  const child = spawn(process.execPath, [CLI, ...args, "--data", dataDir, ...(json ? ["--json"] : [])], {
    cwd,
    // Playwright sets FORCE_COLOR for its own reporter.
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  // A command may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const closed = once(child, "close").then(([code]) => code as number | null);
  return { child, output, closed };
}
