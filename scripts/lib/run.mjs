import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");

/** Runs a command in the project's folder, on this terminal, and says whether it succeeded. */
export function succeeds([command, ...args], options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: "inherit", ...options }).status === 0;
}

/** Like `succeeds`, but a failure ends this script. */
export function run(command, options) {
  if (!succeeds(command, options)) fail(`This command failed: ${command.join(" ")}`);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** The command line for one of a dependency's programs. Unlike node_modules/.bin, it needs no shell on Windows. */
export function tool(packageName, bin, ...args) {
  const folder = path.join(root, "node_modules", packageName);
  return [process.execPath, path.join(folder, readJson(path.join(folder, "package.json")).bin[bin]), ...args];
}

/** The command line for the npm that started this script, else the one on PATH. */
export function npm(...args) {
  const cli = process.env.npm_execpath;
  return cli?.endsWith("npm-cli.js") ? [process.execPath, cli, ...args] : ["npm", ...args];
}

export function script(name, ...args) {
  return [process.execPath, path.join(root, "scripts", name), ...args];
}

export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/** The files under one of the project's folders, as sorted paths from the project's root with forward slashes. */
export function filesUnder(folder) {
  if (!existsSync(path.join(root, folder))) return [];
  return readdirSync(path.join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(root, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, "/"))
    .sort();
}
