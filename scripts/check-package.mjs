// Installs the package in another folder, as a user would, and uses it there.
//   --git           install the last commit from a local git URL, not the working tree from `npm pack`
//   --reuse-sqlite  use this checkout's SQLite binary, which saves compiling it again
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { npm, readJson, root, tool } from "./lib/run.mjs";

const MAKER = "packaged-maker";

const { values: flags } = parseArgs({ options: { git: { type: "boolean" }, "reuse-sqlite": { type: "boolean" } } });
const home = mkdtempSync(path.join(tmpdir(), "dissent-package-"));
const inHome = (file) => path.join(home, file);
const dissent = (...args) => [inHome("node_modules/.bin/dissent"), ...args, "--data", "data", "--json"];

try {
  for (const check of [install, checkLibrary, checkTypes, checkIngest, checkServe]) {
    await check();
    console.log(`ok ${check.name}`);
  }
  console.log(
    `The package works when installed from ${flags.git ? "a git URL" : "its tarball"}, on Node ${process.versions.node}.`,
  );
} finally {
  rmSync(home, { recursive: true, force: true });
}

function install() {
  writeFileSync(inHome("package.json"), JSON.stringify({ private: true, type: "module" }));
  const source = flags.git ? `git+${pathToFileURL(root)}#${output(["git", "rev-parse", "HEAD"], root).trim()}` : pack();
  if (flags["reuse-sqlite"]) offerBuiltSqlite();
  output(npm("install", "--no-audit", "--no-fund", "--prefer-offline", source));
}

/** better-sqlite3's install script takes a binary from a local folder, if there is one, before it compiles. */
function offerBuiltSqlite() {
  const folder = path.join(root, "node_modules/better-sqlite3");
  const { version } = readJson(path.join(folder, "package.json"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  mkdirSync(inHome("prebuilds"));
  output(["tar", "-czf", inHome(`prebuilds/${name}`), "build/Release/better_sqlite3.node"], folder);
  process.env.npm_config_better_sqlite3_local_prebuilds = inHome("prebuilds");
}

function pack() {
  output(npm("pack", "--loglevel=warn", "--pack-destination", home), root);
  assert(
    !existsSync(path.join(root, ".next/node_modules")),
    "The build links to modules through .next/node_modules, which npm drops. See db/sqlite-shim.cjs.",
  );
  return inHome(readdirSync(home).find((file) => file.endsWith(".tgz")));
}

function checkLibrary() {
  const exported = (type, load) =>
    JSON.parse(
      output([process.execPath, `--input-type=${type}`, "-e", `console.log(JSON.stringify(Object.keys(${load})))`]),
    );
  const imported = exported("module", "await import('dissent')");
  assert(imported.length > 0, "The library exports nothing.");
  assert.deepEqual(exported("commonjs", "require('dissent')"), imported);
}

/** With library checks on, since otherwise an import that does not resolve silently becomes `any`. */
function checkTypes() {
  writeFileSync(inHome("consumer.ts"), 'export * from "dissent";\n');
  const typeRoots = [path.join(root, "node_modules/@types")];
  const compilerOptions = { module: "nodenext", strict: true, noEmit: true, types: ["node"], typeRoots };
  writeFileSync(inHome("tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.ts"] }));
  const [command, ...args] = tool("typescript", "tsc", "--pretty", "false", "--listFiles");
  const lines = spawnSync(command, args, { cwd: home, encoding: "utf8" }).stdout.split("\n");
  assert(
    lines.some((line) => line.endsWith("dissent/dist/types/lib/entry/index.d.ts")),
    "The library's types were not found.",
  );
  // Faults inside another package's declarations are not ours to fix.
  const errors = lines.filter((line) => line.includes("error TS") && !/^node_modules\/(?!dissent\/)/.test(line));
  assert.deepEqual(errors, []);
}

function checkIngest() {
  const at = new Date().toISOString();
  const rows = ["approve", "approve", "reject"].map((verdict) => ({ at, maker: MAKER, checker: "judge", verdict }));
  writeFileSync(inHome("log.jsonl"), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  assert.equal(JSON.parse(output(dissent("ingest", "log.jsonl"))).accepted, 3);
}

async function checkServe() {
  const { key } = JSON.parse(output(dissent("keys", "create", "--role", "owner", "--name", "package-check")));
  const [command, ...args] = dissent("serve", "--port", "0");
  const server = spawn(command, args, { cwd: home, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  try {
    const [line] = await Promise.race([
      once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(90_000) }),
      exited.then(([code]) => assert.fail(`dissent serve exited with ${code}.`)),
    ]);
    await checkRoutes(JSON.parse(line).url, key);
    checkMcp(JSON.parse(line).url);
  } finally {
    server.kill();
    await exited;
  }
}

/** The SDK is loaded by this command alone, so no other would miss it. */
function checkMcp(url) {
  const { key } = JSON.parse(output(dissent("keys", "create", "--role", "agent", "--name", "package-agent")));
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "check", version: "1" } };
  const answer = execFileSync(inHome("node_modules/.bin/dissent"), ["mcp", "--url", url], {
    env: { ...process.env, DISSENT_KEY: key },
    input: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`,
    timeout: 60_000,
  });
  assert.equal(JSON.parse(answer).result.serverInfo.name, "dissent");
}

async function checkRoutes(url, key) {
  const ask = async (route, init) => {
    const response = await fetch(url + route, {
      headers: { authorization: `Bearer ${key}` },
      redirect: "manual",
      ...init,
    });
    assert(response.ok, `${route} answered ${response.status}.`);
    return response.text();
  };

  const body = JSON.stringify({ at: new Date().toISOString(), maker: MAKER, checker: "judge", verdict: "reject" });
  await ask("/api/v1/events", { method: "POST", body });
  const { verdicts } = JSON.parse(await ask("/api/v1/report")).pairs[0];
  assert.deepEqual([verdicts.decided, verdicts.disagreed], [4, 2]);

  const page = await ask("/pairs");
  assert(page.includes(MAKER), "The Pairs page does not show what was ingested.");
  const assets = new Set(page.match(/\/_next\/static\/[^"\\]+\.(?:css|js)/g));
  const served = await Promise.all([...assets].map((asset) => ask(asset)));
  assert(served.join("").includes("@layer utilities{."), "The page's stylesheet holds none of Tailwind's classes.");
}

function output([command, ...args], cwd = home) {
  return execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}
