import { renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createKey, dissent, removeDir, type Server, serve, tempDir } from "./cli";
import { apiAs } from "./gate-api";

/** The environment of a product whose wall clock a test can set, by keeping a file in `dir`. */
export function settableClock(dir: string) {
  const file = path.join(dir, "clock");
  const shift = (ms: number) => {
    writeFileSync(`${file}.new`, String(ms));
    renameSync(`${file}.new`, file);
  };
  shift(0);
  const preload = pathToFileURL(path.join(import.meta.dirname, "set-clock.mjs"));
  return { shift, env: { CLOCK_FILE: file, NODE_OPTIONS: `--import ${preload}` } };
}

export const mail = (subject: string, more: object = {}) => ({
  action_class: "email",
  recipients: ["ann@example.com"],
  subject,
  body: "Hello",
  ...more,
});

/** A served data folder with an owner's key and an agent's. */
export async function gateSite(config: object, more: Record<string, string> = {}) {
  const dir = tempDir();
  const clock = settableClock(dir);
  const env = { ...clock.env, ...more };
  writeFileSync(path.join(dir, "dissent.yaml"), JSON.stringify(config));
  const keys = { owner: await createKey(dir, "owner", "me"), agent: await createKey(dir, "agent", "drafter") };
  const as = (key: string) => apiAs(key, () => site.server.url);
  const site = {
    dir,
    env,
    keys,
    as,
    server: (await serve(dir, [], { env })) as Server,
    owner: as(keys.owner),
    agent: as(keys.agent),
    shiftClock: clock.shift,
    run: (args: string[], input?: string) => dissent(dir, args, { env, input }),
    /** Gives the request that sends it. */
    async approved(message: object) {
      const { id, content_hash } = await site.agent("drafts", message);
      await site.owner(`drafts/${id}/approve`, { content_hash });
      return { id, request: { ...message, token: (await site.agent(`drafts/${id}`)).token } };
    },
    async close() {
      await site.server.stop();
      removeDir(dir);
    },
  };
  return site;
}
