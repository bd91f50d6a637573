import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { buildProgram } from "@/lib/entry/cli/program";
import { parseConfig } from "@/lib/model/config/parse";

const root = path.join(import.meta.dirname, "../..");
const read = (page) => readFileSync(path.join(root, page), "utf8");
const PAGES = globSync("**/*.md", { cwd: root, ignore: ["**/node_modules", "test-results", "playwright-report"] });

const BLOCKS = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^ *```(\w*)\n(.*?)^ *```/gms)].map(([, language, text]) => ({ page, language, text })),
);

/** A value of the right form for each variable that an example names. */
const env = new Proxy(
  {},
  {
    get(_target, name) {
      if (/SMTP/.test(name)) return "smtps://mail.example.com";
      if (/SECRET/.test(name)) return `whsec_${"A".repeat(32)}`;
      return /URL|WEBHOOK/.test(name) ? "https://example.com/hook" : "value";
    },
  },
);

/** The top-level keys that mark the YAML of another tool: OPA's config, or a CI workflow. */
const OTHER_TOOLS = ["decision_logs", "jobs", "steps"];

function asConfig(text) {
  const settings = parse(text);
  if (Array.isArray(settings) || OTHER_TOOLS.some((key) => key in settings)) return undefined;
  // An example may show only a pair's claims, or only its canaries' settings.
  const ofPair = "via" in settings ? { canaries: settings } : "claims" in settings && settings;
  return ofPair ? JSON.stringify({ pairs: [{ maker: "drafter", checker: "reviewer", ...ofPair }] }) : text;
}

test("every YAML example is a config that Dissent accepts", () => {
  const examples = BLOCKS.filter(({ language, text }) => language === "yaml" && asConfig(text));
  expect(examples.length).toBeGreaterThan(20);
  for (const { page, text } of examples) expect.soft(() => parseConfig(asConfig(text), page, env)).not.toThrow();
});

/** The words of a command line that are no command or flag of the CLI. */
function unknownWords(line) {
  const words = line
    .replace(/"[^"]*"|'[^']*'/g, "TEXT")
    .split(/ (?:--|#|\||&&|>) /)[0]
    .trim()
    .split(/\s+/);
  let command = buildProgram();
  while (command.commands.length > 0) {
    const word = words.shift();
    command = command.commands.find((inner) => inner.name() === word);
    if (!command) return [word];
  }
  return words.filter(
    (word) => word.startsWith("--") && !command.options.some(({ long }) => long === word.split("=")[0]),
  );
}

test("every command line in the manual names real commands and flags", () => {
  expect(unknownWords("canary run --maker a --makers b")).toEqual(["--makers"]);
  expect(unknownWords("canary walk")).toEqual(["walk"]);
  const lines = BLOCKS.filter(
    ({ page, language }) =>
      /^(README|docs\/(reference|guides|getting))/.test(page) && !/python|ts|xml|text/.test(language),
  ).flatMap(({ page, text }) =>
    [...text.replaceAll("\\\n", " ").matchAll(/(?:^|[\s/])(?<!-u |# .*)dissent +(?=([a-z].*))/gm)].map(([, line]) => ({
      page,
      line,
    })),
  );
  expect(lines.length).toBeGreaterThan(20);
  for (const { page, line } of lines) expect.soft(unknownWords(line), `${page}: dissent ${line}`).toEqual([]);
});

const prose = (page) => read(page).replace(/^ *```.*?^ *```/gms, "");
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every relative link in a Markdown file leads to a file and a heading", () => {
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      const leads = existsSync(path.join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return leads ? [] : `${page}: ${link.slice(2, -1)}`;
    }),
  );
  expect(broken).toEqual([]);
});
