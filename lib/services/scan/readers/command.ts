import { posix } from "node:path";
import { LAUNCHERS, type Launcher } from "../rules/commands";
import { interpreterOf } from "./interpreters";
import type { Context, Hit } from "./reader";

export interface Command {
  words: string[];
  /** False for text that may be prose or data. It must then look like a command to count. */
  certain: boolean;
  /** Whether something is piped or redirected into it. */
  fed?: boolean;
  /** What it reads, where that is written in the source. Its lines count from the command's first line. */
  input?: string;
}

const OPTION_OR_RECIPIENT = /^--?[A-Za-z]|^[^\s@]+@[^\s@]+\.\w+$/;
const MAIL_PORT = /^(25|465|587)$|:(25|465|587)$/;

/** The sends that one command makes, itself or through the command or code that it is given. */
export function commandHits(command: Command, context: Context): Hit[] {
  const { words, certain, fed, input } = command;
  const [path = "", ...rest] = words;
  const program = posix.basename(path);
  const shell = (source: string) => context.read(certain ? "shell" : "maybe-shell", source);

  const match = context.rules.command(words);
  if (match) {
    const plain = OPTION_OR_RECIPIENT.test(match.next ?? "") || /^\/\S*bin\/|^\/usr\/lib\//.test(path);
    return certain || plain || (fed && match.next) ? [{ line: 0, primitive: match.primitive }] : [];
  }
  if (program === "curl" && rest.some((word) => /^(--url=)?smtps?:\/\/|^--mail-rcpt/.test(word))) {
    return [{ line: 0, primitive: "curl smtp" }];
  }
  if (fed && /^(nc|ncat|netcat|telnet|openssl)$/.test(program) && rest.some((word) => MAIL_PORT.test(word))) {
    return [{ line: 0, primitive: "raw smtp" }];
  }
  if (program === "eval") return shell(rest.join(" "));
  if (program === "trap") return shell(rest[0] ?? "");
  if (program === "alias") return rest.flatMap((word) => shell(word.replace(/^[^=]*=?/, "")));
  if (program === "find") {
    const start = rest.findIndex((word) => /^-exec(dir)?$/.test(word));
    return start < 0 ? [] : commandHits({ ...command, words: rest.slice(start + 1) }, context);
  }

  const launcher = LAUNCHERS.get(program);
  if (launcher) {
    if (program === "command" && /^-[vV]$/.test(rest[0] ?? "")) return [];
    const launched = launchedBy(launcher, rest);
    if (/\s/.test(launched[0] ?? "")) return shell(launched.join(" "));
    return launched.length > 0 ? commandHits({ ...command, words: launched }, context) : shell(input ?? "");
  }

  const interpreter = interpreterOf(words);
  if (!interpreter) return [];
  const inline = rest.filter((_, index) => interpreter.inline?.test(rest[index - 1] ?? ""));
  if (inline.length > 0) return context.read(interpreter.language, inline.join("\n"));
  const hits = input === undefined ? [] : context.read(interpreter.language, input);
  // `python3 send.py` runs a script that the user may have listed as a command.
  const script = launchedBy({}, rest);
  return /\.\w+$/.test(script[0] ?? "") ? [...hits, ...commandHits({ ...command, words: script }, context)] : hits;
}

function launchedBy({ valued, operands = 0 }: Launcher, words: string[]): string[] {
  let left = operands;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (valued?.test(word)) index++;
    else if (!/^-|^\w+=/.test(word) && left-- === 0) return words.slice(index);
  }
  return [];
}
