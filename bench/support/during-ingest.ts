import { spawn } from "node:child_process";
import { once } from "node:events";
import { openAsBlob, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, timedCommand } from "./measure";

type Call = (route: string, body?: string | Blob) => Promise<Response>;

const PAUSE_MS = 100;
const MESSAGE = JSON.stringify({ action_class: "email", recipients: ["a@example.com"], subject: "s", body: "b" });

/** Table rows of how long the gate and a page take while a log loads: beside the server, and in it. */
export async function latenciesDuringIngest(log: string, data: string): Promise<string[][]> {
  const byCommand = async () => {
    const [code] = await once(
      spawn(process.execPath, [CLI, "ingest", log, "--data", data], { stdio: "ignore" }),
      "close",
    );
    if (code !== 0) throw new Error(`dissent ingest exited with ${code}`);
  };
  return [
    ...(await withServer(data, (call) => measure("by command", call, byCommand()))),
    ...(await withServer(data, (call) => measure("by upload", call, upload(call, log)))),
  ];
}

async function upload(call: Call, log: string): Promise<void> {
  const { id } = await (await call("/api/v1/uploads", await openAsBlob(log))).json();
  const started = await (await call(`/api/v1/uploads/${id}/import`, '{"name": "verdicts.jsonl"}')).json();
  let view = { status: "running" };
  for (; view.status === "running"; await sleep(500))
    view = await (await call(`/api/v1/imports/${started.import}`)).json();
  if (view.status !== "done") throw new Error(`The upload did not load: ${JSON.stringify(view)}`);
}

async function measure(how: string, call: Call, loading: Promise<void>): Promise<string[][]> {
  let isLoading = true;
  const probe = async (
    name: string,
    isRight: (answer: string, status: number) => boolean,
    ...request: Parameters<Call>
  ) => {
    const times: number[] = [];
    let failed = 0;
    for (; isLoading; await sleep(PAUSE_MS)) {
      const started = performance.now();
      const response = await call(...request);
      if (!isRight(await response.text(), response.status)) failed++;
      times.push(performance.now() - started);
    }
    times.sort((a, b) => a - b);
    const quantiles = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * times.length) - 1]?.toFixed(0));
    return [`${name}, ${how}`, times.length, failed, ...quantiles].map(String);
  };
  const [gate, page] = await Promise.all([
    // A refusal is written to the ledger just as an allow is.
    probe("Gate decisions", (answer) => answer.includes("no_approval"), "/api/v1/redeem", MESSAGE),
    probe("The Review page", (_, status) => status === 200, "/"),
    loading.finally(() => {
      isLoading = false;
    }),
  ]);
  return [gate, page];
}

async function withServer<Result>(data: string, work: (call: Call) => Promise<Result>): Promise<Result> {
  const common = ["--data", data, "--json"];
  const { key } = JSON.parse(timedCommand(["keys", "create", "--role", "owner", "--name", "bench", ...common]).stdout);
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", ...common], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
    const headers = { authorization: `Bearer ${key}` };
    const call: Call = (route, body) =>
      fetch(url + route, { method: body ? "POST" : "GET", headers, body, redirect: "manual" });
    await Promise.all([call("/"), call("/api/v1/redeem", MESSAGE)]);
    return await work(call);
  } finally {
    server.kill();
    await closed;
    rmSync(data, { recursive: true });
  }
}
