// Usage: check-manual.mjs [PAGE...]
// Follows the README, the tutorial and the guides as a reader would, each page in a home folder of its own:
//   sh      Each command must exit 0, or 1 where its comment says "exits 1". A server runs until the page ends.
//   python  It runs with the Python client on its path.
//   yaml    Its sections replace those of dissent.yaml in the data folder, which must then be a valid config.
//   text    Its lines must appear, in order, in what the block before it printed. "…" stands for any text.
// test/manual/examples.test.ts holds the commands that cannot be run here against the CLI's definition.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./lib/run.mjs";
import { blocksOf, commandsOf, PAGES, TUTORIAL } from "./manual/pages.mjs";
import { Reader } from "./manual/reader.mjs";
import { furnish, startStandIns } from "./manual/stand-ins.mjs";

const NOT_RUN = [
  [/^npm test/, "CI has just run it"],
  [/^npm ci|^sudo npm install/, "check-package.mjs packs and installs"],
  [/^sudo (useradd|systemctl)/, "it needs root"],
  [/^\[Unit\]/, "it needs systemd, so a test only parses its command"],
  [/^client = Anthropic/, "it is one line of the reader's program, and the tests of judges use that SDK"],
];

const read = (page) => readFileSync(path.join(root, page), "utf8");
const standIns = await startStandIns();
try {
  for (const page of process.argv.length > 2 ? process.argv.slice(2) : PAGES) await follow(page);
} finally {
  standIns.close();
}

async function follow(page) {
  console.log(page);
  const reader = new Reader({ inRealClone: page === "README.md" });
  try {
    if (page.startsWith("docs/guides/")) await prepareForGuide(reader);
    for (const block of blocksOf(read(page))) await apply(block, reader);
    await reader.assertConfigReads();
  } finally {
    await reader.leave();
  }
}

/** The tutorial says that a guide's examples work after its first step. */
async function prepareForGuide(reader) {
  furnish(reader.home);
  for (const command of commandsOf(blocksOf(read(TUTORIAL))[0].text)) await reader.run(command);
}

async function apply({ language, text }, reader) {
  if (language === "text") return reader.assertPrinted(text);
  const local = (written) => standIns.putInto(written, reader.data);
  if (language === "yaml") return reader.configure(local(text));
  reader.clearScreen();
  for (const step of language === "sh" ? commandsOf(text) : [text]) {
    const [firstLine] = step.split("\n");
    const reason = NOT_RUN.find(([pattern]) => pattern.test(step))?.[1];
    if (reason) {
      console.log(`  not run  ${firstLine} (${reason})`);
      continue;
    }
    assert(["sh", "python"].includes(language), `Nothing runs this ${language} block: ${firstLine}`);
    await reader.run(language === "sh" ? local(step) : `PYTHONPATH=clients python3 -B - <<'END'\n${step}\nEND`);
    console.log(`  ran      ${firstLine}`);
  }
}
