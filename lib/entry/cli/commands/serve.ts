import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT } from "@/lib/store/base-url";
import { type CommonOptions, print, subcommand } from "./command";

export interface ServeOptions extends CommonOptions {
  port: number;
  host: string;
}

export function addServeCommand(program: Command): void {
  withListenOptions(subcommand(program, "serve", "serve the dashboard and the API, and run the scheduler")).action(
    serve,
  );
}

export function withListenOptions(command: Command, defaultPort = DEFAULT_PORT): Command {
  return command
    .option("--port <port>", "the port; 0 picks a free one", readPort, defaultPort)
    .option("--host <host>", "the address to listen on", "127.0.0.1");
}

/** Serves until the process is told to stop. */
export async function serve(options: ServeOptions): Promise<void> {
  const { startServer } = await import("@/lib/entry/server/server");
  const { url, login, dir, close } = await startServer(options);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const text = `Dissent is serving ${dir} at ${url}\n\nSign in (this link works once; \`dissent login\` prints another):\n${login}\n`;
  print({ json: { url, login }, text }, options);
  await stopped;
  await close();
}

function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}
