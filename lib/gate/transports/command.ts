import type { Delivery } from "./delivery";
import { type CommandOptions, runCommand } from "./run-command";

/** Hands `payload` to a command as one line of JSON on standard input. Exit 0 is `sent`. */
export async function sendByCommand(
  argv: readonly string[],
  payload: object,
  options: Omit<CommandOptions, "input"> = {},
): Promise<Delivery> {
  const { ended, code, detail } = await runCommand(argv, { ...options, input: `${JSON.stringify(payload)}\n` });
  if (code === 0) return { outcome: "sent" };
  return { outcome: ended === "exited" || ended === "not_started" ? "failed" : "unknown", detail };
}
