import { posix } from "node:path";
import { escapeRegExp } from "@/lib/base/regexp";
import type { OwnPrimitive } from "@/lib/model/config/scan";
import { ADDRESSES, type Address } from "./addresses";
import { CALLS, PROCESS_STARTERS } from "./calls";
import { CHAT_CALLS, NO_MESSAGE } from "./chat";
import { COMMANDS } from "./commands";

export interface Rules {
  /** The primitive that a dotted name stands for. `saying` gives the text of the call, and `file` is all its file. */
  call(name: string, saying: () => string, file: string): string | undefined;
  startsProcess(name: string): boolean;
  /** The primitive that a program and its arguments stand for, and the word after those that name it. */
  command(words: string[]): { primitive: string; next: string | undefined } | undefined;
  /** A quick test that spares parsing most strings as shell. */
  mentionsProgram(text: string): boolean;
  addresses: Address[];
}

/** The built-in tables and the user's own primitives, ready to match. */
export function compileRules(own: OwnPrimitive[]): Rules {
  // Matched from any dot, since a relative import hides the start of a module's name.
  const ownCalls = own.flatMap(({ name, call = [] }) =>
    call.map((dotted) => ({ primitive: name, pattern: new RegExp(`(^|[.:])${nameSource(dotted)}$`) })),
  );
  const ownCall = (name: string) => ownCalls.find(({ pattern }) => pattern.test(name))?.primitive;
  const calls = [...CALLS, ...CHAT_CALLS].map((rule) => ({ ...rule, pattern: namesPattern(rule.names) }));
  const anyCall = namesPattern(calls.flatMap(({ names }) => names));
  const commands = [
    ...own.flatMap(({ name, command = [] }) => command.map((line) => ({ primitive: name, line }))),
    ...COMMANDS.map((line) => ({ primitive: line, line })),
  ].map(({ primitive, line }) => {
    const [program = "", ...subcommands] = line.split(/\s+/);
    return { primitive, program: posix.basename(program), subcommands };
  });
  const programs = new RegExp(
    `(?<![\\w-])(${commands.map(({ program }) => escapeRegExp(program)).join("|")})(?![\\w-])`,
  );
  const starters = namesPattern(PROCESS_STARTERS);

  return {
    call(name, saying, file) {
      const plain = withoutCalls(name);
      if (!anyCall.test(plain) || NO_MESSAGE.test(plain)) return ownCall(plain);
      const fits = calls.find(
        (rule) =>
          rule.pattern.test(plain) && (rule.saying?.test(saying()) ?? true) && (rule.beside?.test(file) ?? true),
      );
      return ownCall(plain) ?? fits?.primitive;
    },
    startsProcess: (name) => starters.test(withoutCalls(name)),
    command([path = "", ...rest]) {
      const called = posix.basename(path);
      for (const { primitive, program, subcommands } of commands) {
        const end = program === called ? endOfSubcommands(rest, subcommands) : undefined;
        if (end !== undefined) return { primitive, next: rest[end] };
      }
      return undefined;
    },
    mentionsProgram: (text) => programs.test(text),
    addresses: [
      ...own.flatMap(({ name, text = [] }) =>
        text.map((part): [string, RegExp] => [name, new RegExp(escapeRegExp(part))]),
      ),
      ...ADDRESSES,
    ],
  };
}

/**
 * In a resolved name, ":" leads a name imported by name. It counts as a dot, except after a leading `*.`:
 * `*.sendMail` is a method of any object, while an imported `sendMail` is likely the user's own wrapper.
 * A last `*` stays within one name, since what follows `send_photo().` is a member of the send's result.
 */
function namesPattern(names: string[]): RegExp {
  const sources = names.map((name) =>
    nameSource(name, name.startsWith("*.") ? "\\." : "[.:]").replace(/\.\*$/, "[^.:]*"),
  );
  return new RegExp(`^(${sources.join("|")})$`);
}

function nameSource(name: string, dot = "[.:]"): string {
  return name
    .split("*")
    .map((part) => part.split(/[./]/).map(escapeRegExp).join(dot))
    .join(".*");
}

function withoutCalls(name: string): string {
  return name.replace(/\(\)|[.:]default\b/g, "");
}

function endOfSubcommands(words: string[], subcommands: string[]): number | undefined {
  let end = 0;
  for (const subcommand of subcommands) {
    const found = words.findIndex((word, index) => index >= end && word.split("=")[0] === subcommand);
    // Only options and their values may come between: `git commit -m send-email` sends nothing.
    if (found < 0 || (found > end && !words[end]?.startsWith("-"))) return undefined;
    end = found + 1;
  }
  return end;
}
