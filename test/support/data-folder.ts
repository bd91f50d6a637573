import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import { dissent, type RunOptions, removeDir, serve, tempDir } from "./cli";
import { httpReceiver } from "./receivers";

export const PATIENT = { timeout: 60_000, interval: 100 };

/** A data folder for the built product, removed when the test ends. `outside` is for files that are not the store's. */
export function dataFolder(settings?: object) {
  const [dir, outside] = [tempDir(), tempDir()];
  onTestFinished(() => [dir, outside].forEach(removeDir));
  const config = path.join(dir, "dissent.yaml");
  if (settings) writeFileSync(config, JSON.stringify(settings));
  return {
    dir,
    outside,
    config,
    run: (args: string[], options?: RunOptions) => dissent(dir, args, options),
    load: (rows: object[], args: string[] = [], options?: RunOptions) =>
      dissent(dir, ["ingest", "-", ...args], { input: rows.map((row) => JSON.stringify(row)).join("\n"), ...options }),
    async serve(args: string[] = [], options?: RunOptions) {
      const server = await serve(dir, args, options);
      onTestFinished(async () => void (await server.kill()));
      return server;
    },
    /** Read without the product, so that looking changes nothing. */
    leaves(type?: string) {
      const db = new Database(path.join(dir, "dissent.db"));
      const leaves = db.prepare<[], string>("SELECT leaf FROM ledger ORDER BY seq").pluck().all();
      db.close();
      return leaves.map((leaf) => JSON.parse(leaf)).filter((leaf) => leaf.type === (type ?? leaf.type));
    },
    filesHolding: (text: string) =>
      readdirSync(dir, { recursive: true, encoding: "utf8" }).filter((name) => {
        const file = path.join(dir, name);
        return statSync(file).isFile() && readFileSync(file).includes(text);
      }),
    /** Options that run `source`, as CommonJS, in the child process before the product. */
    preloading(source: string): RunOptions {
      const file = path.join(outside, `preload-${readdirSync(outside).length}.cjs`);
      writeFileSync(file, source);
      const env = { NODE_OPTIONS: `--require "${file}"`, NODE_PATH: path.resolve("node_modules") };
      return { env };
    },
  };
}

/** A webhook that lasts for the test. */
export async function listening() {
  const receiver = await httpReceiver();
  onTestFinished(receiver.close);
  const messages = (type: string) =>
    receiver.requests.map(({ body }) => JSON.parse(body)).filter((message) => message.type === type);
  return { ...receiver, messages };
}
