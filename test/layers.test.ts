import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { removeDir, tempDir } from "./support/cli";

const ROOT = path.join(import.meta.dirname, "..");

/** Lints some files as if they were the whole project, and gives what was wrong. */
function lint(files: Record<string, string>): string {
  const dir = tempDir();
  onTestFinished(() => removeDir(dir));
  for (const name of ["biome.json", "tsconfig.json", "scripts"])
    cpSync(path.join(ROOT, name), path.join(dir, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    writeFileSync(path.join(dir, name), text);
  }
  const commands = [
    [path.join(ROOT, "node_modules/.bin/biome"), "lint", "--vcs-enabled=false", "--error-on-warnings", "lib"],
    [process.execPath, "scripts/check-folders.mjs"],
  ];
  return commands
    .map(([command, ...args]) => spawnSync(command, args, { cwd: dir, encoding: "utf8" }))
    .flatMap(({ status, stderr }) => (status === 0 ? [] : stderr))
    .join("");
}

const using = (name: string, from: string) => `import { ${name} } from "${from}";\nexport const used = ${name};\n`;

test("an import of an earlier layer passes", () => {
  expect(
    lint({
      "lib/figures/a/b.ts": using("query", "@/db/connection"),
      "lib/services/a/b.ts": using("used2", "@/lib/figures/a/b"),
    }),
  ).toBe("");
});

test.each([
  ["lib/model/a.ts", using("append", "@/lib/store/ledger/append"), "only the layers before it"],
  ["lib/store/a.ts", using("ingest", "../services/ingest/load/ingest"), "only the layers before it"],
  ["lib/services/a/b.ts", using("serve", "@/lib/entry/server/server"), "only the layers before it"],
  ["lib/figures/a/b.ts", using("append", "@/lib/store/ledger/append"), "Figures only read"],
  ["lib/figures/a/b.ts", using("note", "@/lib/store/work/notes"), "Figures only read"],
  ["lib/figures/a/b.ts", using("prepared", "@/db/connection"), "Figures only read"],
  ["lib/figures/a/b.ts", using("readFile", "node:fs/promises"), "reads no file"],
  ["lib/figures/a/b.ts", "export const now = Date.now();\n", "Take the time"],
  ["lib/figures/a/b.ts", "export const zone = process.env.TZ;\n", "nothing from outside"],
  ["lib/services/a/b.ts", using("query", "@/db/connection"), "know the tables"],
  ["lib/services/a/b.ts", using("outbox", "@/db/schema/alerts"), "know the tables"],
  [
    "lib/services/a/b.ts",
    "export const run = (db: Db) => db.$client.exec('VACUUM');\n",
    "the database connection itself",
  ],
  ["lib/services/a/b.ts", using("createTransport", "nodemailer"), "lib/outbound only"],
])("%s fails the lint with %j", (file, text, message) => {
  expect(lint({ [file]: text })).toContain(message);
});

test("two files that import each other fail, and so do two folders", () => {
  expect(lint({ "lib/base/a.ts": using("b", "./b"), "lib/base/b.ts": using("a", "./a") })).toContain("part of a cycle");
  const folders = {
    "lib/services/a/one.ts": using("two", "../b/two"),
    "lib/services/a/other.ts": "export const other = 1;\n",
    "lib/services/b/two.ts": using("other", "@/lib/services/a/other"),
  };
  expect(lint(folders)).toContain("in a circle");
});
