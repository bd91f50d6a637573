import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { createInterface } from "node:readline";
import { z } from "zod";
import type { Role } from "@/lib/model/access";
import { openStore, type Store } from "@/lib/store/store";
import { note } from "@/lib/store/work/notes";
import { CLI, timedCommand } from "./measure";

export interface Served {
  url: string;
  pid: number;
  /** Loads a page as an auditor. */
  load(page: string): Promise<void>;
  /** Writes to the store, so that the next page is built afresh and not reused. */
  touch(): void;
}

/** Serves a store for as long as some work takes. */
export async function whileServed(dir: string, work: (served: Served) => Promise<void>) {
  const key = keyOf(dir, "auditor");
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--data", dir, "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let store: Store | undefined;
  function touch() {
    store ??= openStore({ data: dir });
    note("bench", z.number()).set(store.db, performance.now());
  }
  try {
    const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
    const call = callerOf(url, key);
    async function load(page: string) {
      const { status, text } = await call(page);
      // A page that fails while streaming has already answered 200, and carries its error's digest instead.
      if (status !== 200 || text.includes('\\"digest\\":\\"')) throw new Error(`${page} failed`);
    }
    await work({ url, pid: server.pid as number, load, touch });
  } finally {
    store?.close();
    server.kill();
    await once(server, "close");
  }
}

export function keyOf(dir: string, role: Role): string {
  const flags = ["--role", role, "--name", `bench-${Date.now()}`, "--data", dir, "--json"];
  return JSON.parse(timedCommand(["keys", "create", ...flags]).stdout).key;
}

/** A POST where there is a body, and otherwise a GET. */
export type Call = (route: string, body?: string) => Promise<{ status: number; text: string; ms: number }>;

/** It uses `node:http`, since `fetch` would take more of the machine than a quick server does. */
export function callerOf(url: string, key: string): Call {
  const agent = new Agent({ keepAlive: true, timeout: 60_000 });
  const headers = { authorization: `Bearer ${key}` };
  return (route, body) =>
    new Promise((resolve, reject) => {
      const started = performance.now();
      request(url + route, { agent, headers, method: body === undefined ? "GET" : "POST" }, (response) => {
        let text = "";
        response.setEncoding("utf8").on("data", (chunk) => (text += chunk));
        response.on("end", () => resolve({ status: response.statusCode ?? 0, text, ms: performance.now() - started }));
        response.on("error", reject);
      })
        .on("error", reject)
        .end(body);
    });
}
