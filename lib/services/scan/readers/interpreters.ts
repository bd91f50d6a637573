import { posix } from "node:path";
import type { Language } from "./reader";

export interface Interpreter {
  language: Language;
  /** The option whose value is code. */
  inline?: RegExp;
}

const INTERPRETERS: [RegExp, Interpreter][] = [
  [/^((ba|z|k|da|a|fi|t?c)?sh|su|runuser|at|batch)$/, { language: "shell", inline: /^-[a-z]*c$/ }],
  [/^(python[\d.]*|pypy3?|ipython3?|uv)$/, { language: "python", inline: /^-[A-Za-z]*c$/ }],
  [/^(node|nodejs|bun|deno|tsx|ts-node|zx)$/, { language: "typescript", inline: /^(-[ep]|--eval|--print|eval)$/ }],
  [/^osascript$/, { language: "applescript", inline: /^-e$/ }],
  [/^(ruby|perl|php|pwsh|powershell|Rscript|lua)$/, { language: "other", inline: /^(-[a-z]*e|-r|-c|-Command)$/ }],
  [/^crontab$/, { language: "crontab" }],
  [/^make$/, { language: "make" }],
];

/** The interpreter that a command line or a shebang starts. */
export function interpreterOf([program = "", ...rest]: string[]): Interpreter | undefined {
  const name = posix.basename(program);
  const found = INTERPRETERS.find(([pattern]) => pattern.test(name))?.[1];
  return found && name === "osascript" && rest.includes("JavaScript") ? { ...found, language: "javascript" } : found;
}
