import { type ChildProcess, spawn } from "node:child_process";
import { messageOf } from "@/lib/base/errors";
import type { Delivery } from "./delivery";
import { DEFAULT_TIMEOUT_MS } from "./delivery";
import { commandEnvironment, withheldAdvice } from "./environment";

export interface CommandOptions {
  input?: string;
  cwd?: string;
  /** All that it gets beyond ordinary variables such as PATH. */
  env?: Partial<NodeJS.ProcessEnv>;
  timeoutMs?: number;
  /** For standard output and standard error together. */
  maxOutputBytes?: number;
  signal?: AbortSignal;
}

export interface CommandResult {
  ended: "exited" | "not_started" | "crashed" | "timed_out" | "too_much_output" | "stopped";
  /** Null unless it `exited`. */
  code: number | null;
  stdout: string;
  stderr: string;
  /** How it ended, in a sentence that quotes neither its arguments nor its output. */
  detail: string;
}

/** How long output may trail the exit. A helper that the command left running can hold the pipes open for ever. */
const DRAIN_MS = 1000;

/**
 * Runs an argument list with no shell, and never rejects. Past a limit it is killed, with whatever it started. Not execa,
 * which kills descendants only from version 10, and that needs Node 22.
 */
export function runCommand(argv: readonly string[], options: CommandOptions = {}): Promise<CommandResult> {
  const env = commandEnvironment(options.env);
  const { input, cwd, timeoutMs = DEFAULT_TIMEOUT_MS, maxOutputBytes = 1024 * 1024, signal } = options;
  const [program = "", ...args] = argv;
  return new Promise<CommandResult>((resolve) => {
    signal?.throwIfAborted();
    const child = spawn(program, args, { cwd, env, detached: true });
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    let size = 0;

    const finish = (ended: CommandResult["ended"], detail: string, code: number | null = null) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
      const text = (chunks: Buffer[]) => Buffer.concat(chunks).toString("utf8", 0, maxOutputBytes);
      const [stdout, stderr] = [text(output.stdout), text(output.stderr)];
      resolve({ ended, code, stdout, stderr, detail: code ? detail + withheldAdvice(stderr, env) : detail });
    };
    const cutOff = (ended: CommandResult["ended"], detail: string) => {
      killGroup(child);
      finish(ended, detail);
    };
    const exited = (code: number | null, killedBy: string | null) => {
      if (code === null) finish("crashed", `The command was ended by ${killedBy}.`);
      else finish("exited", `The command exited with ${code}.`, code);
    };
    const stop = () => cutOff("stopped", "The command was stopped.");
    let timer = setTimeout(() => cutOff("timed_out", `The command took more than ${timeoutMs / 1000} s.`), timeoutMs);

    signal?.addEventListener("abort", stop);
    child.on("error", (error) => resolve(notStarted(error)));
    child.on("exit", (code, killedBy) => {
      clearTimeout(timer);
      timer = setTimeout(exited, DRAIN_MS, code, killedBy);
    });
    child.on("close", exited);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].on("data", (chunk: Buffer) => {
        output[name].push(chunk);
        size += chunk.length;
        if (size > maxOutputBytes) cutOff("too_much_output", `The command printed more than ${maxOutputBytes} bytes.`);
      });
    }
    // A command may exit without reading its input.
    child.stdin.on("error", () => {}).end(input);
  }).catch(notStarted);
}

function notStarted(error: unknown): CommandResult {
  const detail = `The command could not start (${messageOf(error)}).`;
  return { ended: "not_started", code: null, stdout: "", stderr: "", detail };
}

function killGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group is gone already, or the system has none.
    child.kill("SIGKILL");
  }
}

/** Python and Node exit with 1 on an uncaught error, which is also the code that most tools say no with. */
export function hasStackTrace(stderr: string): boolean {
  return /^Traceback \(most recent call last\):|^Node\.js v\d|^\s+at .+:\d+:\d+\)?$|^Exception in thread /m.test(
    stderr,
  );
}

/** Hands `payload` to a command as one line of JSON on standard input. Exit 0 is `sent`. */
export async function sendByCommand(
  argv: readonly string[],
  payload: object,
  options: Omit<CommandOptions, "input"> = {},
): Promise<Delivery> {
  const { ended, code, stderr, detail } = await runCommand(argv, { ...options, input: `${JSON.stringify(payload)}\n` });
  if (code === 0) return { outcome: "sent" };
  // A crash can come after the send. A shell gives 128 and more for a program that was killed, and `timeout` gives 124.
  const saidNo = code !== null && code !== 124 && code < 128 && !hasStackTrace(stderr);
  return { outcome: saidNo || ended === "not_started" ? "failed" : "unknown", detail };
}
