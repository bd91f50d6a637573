import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT } from "@/lib/store/base-url";
import { type CommonOptions, print, subcommand } from "./command";

export interface ServeOptions extends CommonOptions {
  port: number;
  host: string;
}

export function addServeCommand(program: Command): void {
  withListenOptions(subcommand(program, "serve", "serve the dashboard and the API, and run the scheduler")).action(
    // Output that is no terminal is a log, and whoever read the link there would be the owner.
    (options: ServeOptions) => serve(options, { printsLogin: Boolean(process.stdout.isTTY) }),
  );
}

export function withListenOptions(command: Command, defaultPort = DEFAULT_PORT): Command {
  return command
    .option("--port <port>", "the port; 0 picks a free one", readPort, defaultPort)
    .option("--host <host>", "the address to listen on", "127.0.0.1");
}

/** Serves until the process is told to stop. */
export async function serve(options: ServeOptions, { printsLogin }: { printsLogin: boolean }): Promise<void> {
  const { startServer } = await import("@/lib/entry/server/server");
  const { url, newLogin, dir, close } = await startServer(options);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const login = printsLogin ? newLogin() : `${url}/login`;
  const signIn = printsLogin
    ? `Sign in (this link works once; \`dissent login\` prints another):\n${login}`
    : "To sign in, run `dissent login` on this data folder. The link is printed here only in a terminal.";
  const text = `Dissent is serving ${dir} at ${url}\n\n${signIn}\n`;
  print({ json: { url, login }, text }, options);
  await stopped;
  await close();
}

function readPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}
