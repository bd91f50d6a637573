import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { OTLPLogExporter as JsonExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtobufExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { LoggerProvider } from "@opentelemetry/sdk-logs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createKey, dissent, removeDir, serve, tempDir } from "./support/cli";
import { evalArchive, inspectSample } from "./support/formats";

const dir = tempDir();
const hasOpa = spawnSync("opa", ["--help"]).status === 0;
const PROTOBUF = { "content-type": "application/x-protobuf" };
let server;
let key;

beforeAll(async () => {
  writeFileSync(path.join(dir, "dissent.yaml"), "sources:\n  scored: { threshold: 0.5, direction: higher }\n");
  key = await createKey(dir, "writer");
  server = await serve(dir);
});

afterAll(async () => {
  await server?.stop();
  removeDir(dir);
});

async function verdictsBy(checker) {
  const { pairs } = (await dissent(dir, ["report"])).json;
  return pairs.find((pair) => pair.checker === checker)?.verdicts;
}

function post(route, body, headers = {}) {
  const all = { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers };
  return fetch(server.url + route, { method: "POST", body, headers: all });
}

/** Records as the SDK hands them to an exporter. */
function evaluations(name, outcomes) {
  const records = [];
  const collect = { onEmit: (record) => records.push(record), forceFlush: async () => {}, shutdown: async () => {} };
  const logger = new LoggerProvider({ processors: [collect] }).getLogger("test");
  logger.emit({ body: "an ordinary log line" });
  for (const [index, outcome] of outcomes.entries()) {
    const attributes = { "gen_ai.evaluation.name": name, "gen_ai.response.id": `response-${index}`, ...outcome };
    logger.emit({ eventName: "gen_ai.evaluation.result", attributes });
  }
  return records;
}

test.each([
  ["json", JsonExporter, "none"],
  ["json", JsonExporter, "gzip"],
  ["protobuf", ProtobufExporter, "none"],
  ["protobuf", ProtobufExporter, "gzip"],
])("OpenTelemetry's %s exporter delivers (%#), and a retry adds nothing", async (encoding, Exporter, compression) => {
  const name = `${encoding}-${compression}`;
  const headers = { authorization: `Bearer ${key}` };
  const exporter = new Exporter({ url: `${server.url}/v1/logs?source=scored`, headers, compression });
  const records = evaluations(name, [
    { "gen_ai.evaluation.score.label": "pass" },
    { "gen_ai.evaluation.score.value": 0.75 },
    { "gen_ai.evaluation.score.value": 0 },
    { "gen_ai.evaluation.score.value": 1, "error.type": "timeout" },
  ]);
  for (const _attempt of [1, 2]) {
    expect(await new Promise((resolve) => exporter.export(records, resolve))).toEqual({ code: 0 });
  }
  await exporter.shutdown();
  expect(await verdictsBy(name)).toMatchObject({ decided: 3, disagreed: 1, undecided: 1 });
});

test("OTLP gets the replies that its specification asks for", async () => {
  const attributes = [
    { key: "gen_ai.evaluation.name", value: { stringValue: "unsettled" } },
    { key: "gen_ai.evaluation.score.value", value: { doubleValue: 0.4 } },
  ];
  const logRecords = [{ eventName: "gen_ai.evaluation.result", timeUnixNano: "1750000000000000000", attributes }];
  const partial = await post("/v1/logs", JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }));
  expect([partial.status, await partial.json()]).toEqual([
    200,
    { partialSuccess: { rejectedLogRecords: "1", errorMessage: expect.stringContaining("threshold") } },
  ]);
  const empty = await post("/v1/logs", "{}");
  expect([empty.status, await empty.json()]).toEqual([200, {}]);
  const emptyBinary = await post("/v1/logs", "", PROTOBUF);
  expect([emptyBinary.status, await emptyBinary.text()]).toEqual([200, ""]);

  for (const [status, body, headers] of [
    [400, '{"resourceLogs": ['],
    [400, '{"resourceSpans": []}'],
    [401, "{}", { authorization: "Bearer wrong" }],
    [413, gzipSync(Buffer.alloc(65 * 1024 * 1024, " ")), { "content-encoding": "gzip" }],
    [415, "{}", { "content-type": "text/plain" }],
    [415, "{}", { "content-encoding": "zstd" }],
  ]) {
    const response = await post("/v1/logs", body, headers);
    expect([response.status, await response.json()]).toEqual([status, { message: expect.any(String) }]);
  }
  const torn = await post("/v1/logs", Buffer.from([0x0a, 0x7f, 0x12]), PROTOBUF);
  expect([torn.status, torn.headers.get("content-type")]).toEqual([400, PROTOBUF["content-type"]]);
  expect(await torn.text()).toContain("not an OTLP logs export");
});

test("the server unpacks Zstandard", async () => {
  const archive = evalArchive([["samples/1_epoch_1.json", inspectSample(1, "I")]], "zstd");
  expect(await (await post("/api/v1/events", archive)).json()).toMatchObject({ accepted: 1, refused: 0 });
});

test("OPA is answered 200 for a batch that is refused, or it would send it for ever", async () => {
  const response = await post("/api/v1/opa/logs", gzipSync('[{"decision_id": "d"}]'), { "content-encoding": "gzip" });
  expect([response.status, (await response.json()).refused]).toEqual([200, 1]);
});

test("a real OPA delivers its decisions", async ({ skip }) => {
  skip(!hasOpa, "`opa` is not on PATH");
  const config = {
    services: { dissent: { url: `${server.url}/api/v1/opa`, credentials: { bearer: { token: key } } } },
    decision_logs: { service: "dissent", reporting: { min_delay_seconds: 1, max_delay_seconds: 1 } },
  };
  writeFileSync(path.join(dir, "opa.json"), JSON.stringify(config));
  const policy = "package mail\ndefault allow := false\nallow if input.approved\nallow := false if input.conflict\n";
  writeFileSync(path.join(dir, "mail.rego"), policy);
  const socketPath = path.join(dir, "opa.sock");
  const flags = ["--server", "--skip-version-check", "--addr", `unix://${socketPath}`, "--config-file", "opa.json"];
  const opa = spawn("opa", ["run", ...flags, "mail.rego"], { cwd: dir, stdio: "ignore" });
  onTestFinished(() => void opa.kill("SIGKILL"));

  async function call(route, body) {
    const [response] = await once(
      request({ socketPath, path: route, method: body ? "POST" : "GET" }).end(body),
      "response",
    );
    return response.resume().statusCode;
  }
  await expect.poll(() => call("/health"), { timeout: 30_000 }).toBe(200);
  for (const input of [{ approved: true }, { approved: true }, {}, { approved: true, conflict: true }]) {
    await call("/v1/data/mail/allow", JSON.stringify({ input }));
  }
  await expect
    .poll(() => verdictsBy("mail/allow"), { timeout: 60_000, interval: 1000 })
    .toMatchObject({ decided: 3, disagreed: 1, undecided: 1 });
});
