import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { openStore } from "@/lib/store/store";
import { daysAgo } from "./support/alerts";
import { createKey } from "./support/cli";
import { dataFolder, listening, PATIENT } from "./support/data-folder";
import { apiAs } from "./support/gate-api";

const row = (proposal: string) => ({
  at: daysAgo(8),
  maker: "drafter",
  checker: "judge",
  verdict: "approve",
  proposal,
  content: "Hello",
});
const line = (proposal: string) => `${JSON.stringify(row(proposal))}\n`;

test("a folder with no store, or an emptied one, is an error that names it", async () => {
  const folder = dataFolder({ timezone: "UTC" });
  const refuses = async (command: string) => {
    const { code, stderr } = await folder.run(command.split(" "));
    expect([command, code]).toEqual([command, 2]);
    expect(stderr).toContain(`no Dissent store in ${folder.dir}`);
  };
  const commands = ["check", "report", "freeze", "unfreeze", "checkpoint", "rebuild", "keys list", "canary pause"];
  await Promise.all(commands.map(refuses));
  expect(readdirSync(folder.dir)).toEqual(["dissent.yaml"]);
  writeFileSync(path.join(folder.dir, "dissent.db"), "");
  await refuses("check");
});

test("freeze succeeds on a store that cannot be opened, since it holds all the same", async () => {
  const folder = dataFolder();
  writeFileSync(path.join(folder.dir, "dissent.db"), "This is not a database.");
  const frozen = await folder.run(["freeze"]);
  expect(frozen).toMatchObject({ code: 0, json: { frozen: true }, stderr: expect.stringContaining("not be logged") });
  expect(existsSync(frozen.json.file)).toBe(true);
});

test("a server whose database is removed acknowledges nothing more, and says so", async () => {
  const hook = await listening();
  const folder = dataFolder({ alerts: { channels: [{ webhook: hook.url }] } });
  const key = await createKey(folder.dir, "writer");
  const { url } = await folder.serve();
  const writer = apiAs(key, () => url);
  expect((await writer("events", row("kept"))).code).toBe(200);
  rmSync(path.join(folder.dir, "dissent.db"));
  expect((await writer("events", row("lost"))).code).toBe(503);
  expect((await fetch(`${url}/api/health`)).status).toBe(503);
  await expect.poll(() => hook.messages("pass.failed").length, PATIENT).toBe(1);
});

test("following a log beside the database keeps SQLite's locks, so a kill loses nothing", async () => {
  const folder = dataFolder({ sources: { log: { follow: ["dissent.jsonl", "dissent.db*", "*.log"] } } });
  const key = await createKey(folder.dir, "writer");
  const log = path.join(folder.dir, "dissent.jsonl");
  symlinkSync("dissent.db", path.join(folder.dir, "soft.log"));
  linkSync(path.join(folder.dir, "dissent.db"), path.join(folder.dir, "hard.log"));
  writeFileSync(log, line("first"));
  const server = await folder.serve();
  const proposals = () => folder.leaves("verdict").map(({ data }) => data.proposal);
  await expect.poll(proposals, PATIENT).toEqual(["first"]);
  writeFileSync(log, "");
  appendFileSync(log, line("second, after the truncation"));
  await expect.poll(() => proposals().length, PATIENT).toBe(2);

  expect((await folder.run(["report"])).code).toBe(0);
  // The last connection to close removes the log, and would take itself for the last if the server had lost its locks.
  expect(existsSync(path.join(folder.dir, "dissent.db-wal"))).toBe(true);
  expect((await apiAs(key, () => server.url)("events", row("posted"))).accepted).toBe(1);
  await server.kill();
  expect(proposals()).toEqual(["first", "second, after the truncation", "posted"]);
  expect((await folder.run(["verify"])).json.ok).toBe(true);
});

test("no command reads or overwrites the store's files, by any name", async () => {
  const folder = dataFolder();
  await folder.load([row("kept")]);
  const database = path.join(folder.dir, "dissent.db");
  const alias = path.join(folder.outside, "alias.jsonl");
  linkSync(database, alias);
  for (const args of [
    ["ingest", database],
    ["ingest", alias],
    ["report", "--config", database],
    ["export", "--out", database],
  ]) {
    const { code, stderr } = await folder.run(args);
    expect([code, stderr]).toEqual([2, expect.stringContaining("is part of a Dissent store")]);
  }
  writeFileSync(path.join(folder.dir, "agent.py"), "print('hello')\n");
  const { skipped } = (await folder.run(["scan", folder.dir, "--record"])).json;
  expect(skipped.filter(({ reason }) => reason === "a Dissent store")).toHaveLength(3);
  expect((await folder.run(["verify"])).json.ok).toBe(true);
});

/** Lets the child's clock be moved, by writing an offset in milliseconds to a file. */
const movableClock = (file: string) => `
  const { readFileSync } = require("node:fs");
  const real = Date.now;
  Date.now = () => real() + Number(readFileSync(${JSON.stringify(file)}, "utf8"));`;

// A limit on the size of the files that one process may write stands in for a full disk.
test.runIf(process.platform === "linux")("on a full disk pings stop, the owner is told, and pages read", async () => {
  const [hook, pings] = [await listening(), await listening()];
  const folder = dataFolder({ alerts: { channels: [{ webhook: hook.url }], ping: pings.url } });
  await folder.load(["a", "b", "c"].map(row));
  const key = await createKey(folder.dir, "owner");
  const clock = path.join(folder.outside, "clock");
  const setClock = (minutes: number) => writeFileSync(clock, String(minutes * 60_000).padStart(12), { flag: "r+" });
  writeFileSync(clock, "0");
  const { url, pid } = await folder.serve([], folder.preloading(movableClock(clock)));
  const owner = apiAs(key, () => url);
  const limitFiles = (bytes: string) => execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);
  const health = async () => (await fetch(`${url}/api/health`)).json();
  await expect.poll(() => pings.requests.length, PATIENT).toBe(1);
  // A second pass, too soon after the first for its ping, leaves one owed.
  const { last_pass } = await health();
  await owner("events", row("d"));
  await expect.poll(async () => (await health()).last_pass, PATIENT).not.toBe(last_pass);

  limitFiles("0");
  const pinged = pings.requests.length;
  setClock(2);
  await expect.poll(() => hook.messages("pass.failed").length, PATIENT).toBe(1);
  setClock(4);
  expect((await health()).status).toBe("stale");
  expect((await owner("events", row("e"))).code).toBe(507);
  const pages =
    "/ /pairs /spot-checks /alerts /canaries /gate /inbox /sources /config /evidence /evidence/trail /access";
  for (const page of pages.split(" ")) {
    const response = await fetch(url + page, { headers: { authorization: `Bearer ${key}` }, redirect: "manual" });
    expect([page, response.status]).toEqual([page, 200]);
    expect(await response.text()).toContain("Alerts are not being evaluated");
  }
  expect(await owner("freeze", { frozen: true })).toMatchObject({ code: 200, frozen: true });
  expect([pings.requests.length, hook.messages("pass.failed").length]).toEqual([pinged, 1]);

  limitFiles("unlimited");
  setClock(6);
  await expect.poll(() => pings.requests.length, PATIENT).toBe(pinged + 1);
  expect((await health()).status).toBe("ok");
});

test.each([365, -365])("a pass with the clock %i days out holds up no checkpoint or digest", async (days) => {
  const hook = await listening();
  const folder = dataFolder({ alerts: { channels: [{ webhook: hook.url }] } });
  const clock = path.join(folder.outside, "clock");
  const withClock = folder.preloading(movableClock(clock));
  let passes = 0;
  async function passOnDay(day: number) {
    writeFileSync(clock, String(day * DAY_MS));
    await folder.load([{ ...row(`pass ${++passes}`), at: "2020-01-01" }], [], withClock);
    hook.requests.length = 0;
    await folder.run(["check"], withClock);
    return ["checkpoint.created", "digest.weekly"].map((type) => hook.messages(type).length);
  }
  await passOnDay(0);
  await passOnDay(days);
  expect(await passOnDay(0)).toEqual([1, 0]);
  expect(await passOnDay(7)).toEqual([1, 1]);
});

test("a commit reaches the drive itself, on macOS too", () => {
  const { db, close } = openStore({ data: dataFolder().dir });
  onTestFinished(close);
  expect(["synchronous", "fullfsync"].map((name) => db.$client.pragma(name, { simple: true }))).toEqual([2, 1]);
});

test("after a change of Node, one line gives the command to run", async () => {
  const folder = dataFolder();
  // Node's own words, for a module that was built for Node 20 and loaded by Node 24.
  const otherNode = folder.preloading(`process.dlopen = (_module, file) => {
    const message = "The module '" + file + "'\\nwas compiled against a different Node.js version using\\n" +
      "NODE_MODULE_VERSION 115. This version of Node.js requires\\nNODE_MODULE_VERSION 137. Please try re-compiling";
    throw Object.assign(new Error(message), { code: "ERR_DLOPEN_FAILED" });
  };`);
  for (const args of [
    ["ingest", "-"],
    ["serve", "--port", "0"],
  ]) {
    const { code, stderr } = await folder.run(args, otherNode);
    const [, prefix = ""] = /^dissent: [^\n]* Run: npm rebuild better-sqlite3 --prefix '(.+)'\n$/.exec(stderr) ?? [];
    expect(code).toBe(2);
    expect(readFileSync(path.join(prefix, "node_modules/better-sqlite3/package.json"), "utf8")).toContain("sqlite");
  }
});
