import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse, stringify } from "yaml";
import { root } from "../lib/run.mjs";

const CLI = path.join(root, "dist/cli.js");
const SERVERS = /^(npm run demo|npx dissent serve|node examples\/webhook\.mjs)/;
const SERVING = /(Dissent is serving .*|Listening) at (http:\S+)\n/;

/** Someone at a terminal in a clone, with an empty home folder and none of this process's secrets. */
export class Reader {
  home = mkdtempSync(path.join(tmpdir(), "dissent-manual-"));
  #env = { PATH: process.env.PATH, HOME: this.home, npm_config_offline: "true" };
  #shellFunctions = `dissent() { "${process.execPath}" "${CLI}" "$@"; }`;
  #screen = "";
  #servers = [];
  #config;
  #clone = root;
  #lastKey;

  /** npx builds the package again at each call. Outside the real clone it is skipped, and no file is left behind. */
  constructor({ inRealClone }) {
    if (inRealClone) return;
    this.#shellFunctions += '; npx() { "$@"; }';
    this.#clone = path.join(this.home, "clone");
    mkdirSync(this.#clone);
    for (const folder of ["examples", "clients"]) symlinkSync(path.join(root, folder), path.join(this.#clone, folder));
  }

  get data() {
    return this.#env.DISSENT_DATA ?? path.join(this.home, ".dissent");
  }

  async run(command) {
    if (SERVERS.test(command)) return this.#serve(command);
    // The environment is handed on, so that an `export` lasts for the page.
    const saved = path.join(this.home, ".environment");
    const typed = command.replace("DISSENT_KEY=...", `DISSENT_KEY=${this.#lastKey}`);
    const { closed, output } = this.#start(`trap 'env -0 > "${saved}"' EXIT\n${typed}`);
    const [code] = await closed;
    assert.equal(code, command.includes("# exits 1") ? 1 : 0, `${command}\nexited with ${code}:\n${output()}`);
    this.#lastKey = /^dsk_\S+/m.exec(output())?.[0] ?? this.#lastKey;
    const variables = readFileSync(saved, "utf8").matchAll(/([^=\0]+)=([^\0]*)/g);
    this.#env = Object.fromEntries([...variables].map(([, name, value]) => [name, value]));
  }

  async configure(yaml) {
    await this.assertConfigReads();
    this.#config = { ...this.#config, ...parse(yaml) };
    writeFileSync(path.join(this.data, "dissent.yaml"), stringify(this.#config));
  }

  /** Not asked at once, since a page may export the config's variables after showing it. */
  async assertConfigReads() {
    if (this.#config) await this.run('dissent report --config "$DISSENT_DATA/dissent.yaml" > /dev/null');
  }

  clearScreen() {
    this.#screen = "";
  }

  assertPrinted(quote) {
    const squeeze = (text) => text.replace(/\s+/g, " ").trim();
    const screen = squeeze(this.#screen);
    let from = 0;
    for (const part of quote.split(/[\n…]/).map(squeeze)) {
      const at = screen.indexOf(part, from);
      assert(at >= 0, `The page quotes "${part}", but the output was:\n${this.#screen}`);
      from = at + part.length;
    }
  }

  async leave() {
    for (const { child, closed } of this.#servers) {
      if (child.exitCode === null) process.kill(-child.pid, "SIGTERM");
      await closed;
    }
    rmSync(this.home, { recursive: true, force: true });
  }

  async #serve(command) {
    const server = this.#start(command);
    this.#servers.push(server);
    while (!SERVING.test(server.output())) {
      assert.equal(server.child.exitCode, null, `${command}\nstopped:\n${server.output()}`);
      await sleep(50);
    }
    const [, who, url] = SERVING.exec(server.output());
    if (!who.startsWith("Dissent")) return;
    const page = await (await fetch(`${url}/login`)).text();
    assert.match(page, /Sign in/, `${command} printed an address that does not open.`);
  }

  #start(script) {
    const child = spawn("bash", ["-c", `${this.#shellFunctions}\n${script}`], {
      cwd: this.#clone,
      env: this.#env,
      stdio: ["ignore", "pipe", "pipe"],
      // In a group of its own, so that a server under npm can be stopped with it.
      detached: true,
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        this.#screen += text;
      });
    }
    return { child, closed: once(child, "close"), output: () => output };
  }
}
