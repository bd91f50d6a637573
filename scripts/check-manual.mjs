// Runs the shell blocks of the README and the first guide, as a reader would, each page on a data folder of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { root } from "./lib/run.mjs";

for (const page of ["README.md", "docs/getting-started.md"]) {
  const data = mkdtempSync(path.join(tmpdir(), "dissent-manual-"));
  try {
    for (const command of commandsOf(page)) {
      await run(command, data);
      console.log(`ok ${page}: ${command}`);
    }
  } finally {
    rmSync(data, { recursive: true, force: true });
  }
}

/** All but `npm test`, which CI has just run. */
function commandsOf(page) {
  const blocks = [...readFileSync(path.join(root, page), "utf8").matchAll(/^```sh\n(.*?)^```/gms)];
  const commands = blocks
    .flatMap(([, block]) => block.trim().split("\n"))
    .filter((line) => !line.startsWith("npm test"));
  assert(commands.length > 0, `${page} has no commands.`);
  return commands;
}

/** A server passes once its sign-in page opens. Any other command must exit 0, unless its comment says "exits 1". */
async function run(command, data) {
  const child = spawn("bash", ["-c", command], {
    cwd: root,
    env: { ...process.env, DISSENT_DATA: data },
    stdio: ["ignore", "pipe", "inherit"],
    // In a group of its own, so that a server under npm can be stopped with it.
    detached: true,
  });
  const closed = once(child, "close");
  for await (const line of createInterface(child.stdout)) {
    const url = /^Dissent is serving .* at (http:\S+)$/.exec(line)?.[1];
    if (!url) continue;
    const page = await fetch(`${url}/login`).then((response) => response.text(), String);
    process.kill(-child.pid, "SIGTERM");
    child.stdout.resume();
    await closed;
    return assert.match(page, /Sign in/, `${command} printed an address that does not open.`);
  }
  assert.equal((await closed)[0], command.includes("exits 1") ? 1 : 0, `${command} gave the wrong exit code.`);
}
