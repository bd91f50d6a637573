import { crc32, deflateRawSync } from "node:zlib";
import { gateEvent } from "@/lib/model/events/gate";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { bytesInput } from "@/lib/services/ingest/input/input";
import { ingest } from "@/lib/services/ingest/load/ingest";
import { readEvents } from "@/lib/store/queries/events";
import { tempStore } from "./store";

export const AT = "2026-03-02T10:00:00.000Z";

/** Loads text, bytes or a value as one file, and gives the result with all that the store then holds. */
export async function load(content, mapping = {}, store = tempStore()) {
  const bytes = Buffer.isBuffer(content) || typeof content === "string" ? content : JSON.stringify(content);
  const result = await ingest(store, [bytesInput("log", Buffer.from(bytes))], { mapping });
  const all = (type) => readEvents(store.db, type).map(({ at, data, text }) => ({ at, ...data, ...text }));
  const verdicts = all(verdictEvent);
  const said = verdicts.map(({ checker, verdict }) => `${checker} ${verdict}`);
  return { ...result, store, verdicts, said, gates: all(gateEvent) };
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export const auditLine = (...decisions) => ({
  action: { kind: "draft", metadata: { agent: "mailer" }, payload: "Hello", reversible: false },
  blocked_by: decisions.filter(([, allowed]) => !allowed).map(([gate]) => gate),
  decisions: decisions.map(([gate, allowed, reason]) => ({ allowed, gate, reason })),
  ts: AT,
});

export const opaDecision = (path, result, more = {}) => ({
  labels: { id: "opa-1", version: "1.17.0" },
  decision_id: `${path} ${JSON.stringify(result)}`,
  timestamp: AT,
  path,
  result,
  ...more,
});

export const promptfooRow = (id, componentResults, more = {}) => ({
  id,
  promptIdx: 0,
  testIdx: 0,
  success: true,
  provider: { id: "openai:gpt-5", label: "" },
  response: { output: "Hello" },
  gradingResult: { pass: true, componentResults },
  ...more,
});

export const langfuseScore = (id, dataType, value, more = {}) => ({
  id,
  name: "tone",
  source: "EVAL",
  timestamp: AT,
  traceId: `trace-${id}`,
  dataType,
  value,
  ...more,
});

export const review = (id, login, state) => ({ id, author: { login }, state, submittedAt: AT, body: "" });

export const logRecord = (name, attributes) => ({
  timeUnixNano: `${Date.parse(AT)}000000`,
  body: { stringValue: name },
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key,
    value: typeof value === "number" ? { doubleValue: value } : { stringValue: value },
  })),
});

export const otlpExport = (logRecords) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });

export const INSPECT_RUN = {
  run_id: "run",
  task_id: "task",
  task: "quiz",
  created: AT,
  model: "openai/gpt-5",
  scorers: [{ name: "model_graded_qa", options: {} }],
};

export const inspectSample = (id, value, more = {}) => ({
  id,
  epoch: 1,
  scores: { model_graded_qa: { value, ...more } },
});

/** An `.eval` file of `[name, value, declaredSize?]` members. Zip libraries write neither Zstandard nor false sizes. */
export function evalArchive(members, compression = "deflate") {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, value, declaredSize] of [["_journal/start.json", { eval: INSPECT_RUN }], ...members]) {
    const bytes = Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
    const packed = compression === "zstd" ? twoZstdFrames(bytes) : deflateRawSync(bytes, { level: 6 });
    const sizes = [crc32(bytes), packed.length, declaredSize ?? bytes.length].map((size) => field(4, size));
    const shared = [
      field(4, 20),
      field(2, compression === "zstd" ? 93 : 8),
      field(4, 0),
      ...sizes,
      field(4, name.length),
    ];
    const local = Buffer.concat([Buffer.from("PK\x03\x04"), ...shared, Buffer.from(name), packed]);
    directory.push(
      Buffer.from("PK\x01\x02"),
      field(2, 20),
      ...shared,
      Buffer.alloc(10),
      field(4, offset),
      Buffer.from(name),
    );
    bodies.push(local);
    offset += local.length;
  }
  const listing = Buffer.concat(directory);
  const counts = [field(4, 0), field(2, bodies.length), field(2, bodies.length)];
  const end = [Buffer.from("PK\x05\x06"), ...counts, field(4, listing.length), field(4, offset), field(2, 0)];
  return Buffer.concat([...bodies, listing, ...end]);
}

/** Each frame is one raw block. */
function twoZstdFrames(bytes) {
  const frame = (part) => [Buffer.from("28b52ffd0058", "hex"), field(3, (part.length << 3) | 1), part];
  return Buffer.concat([...frame(bytes.subarray(0, 5)), ...frame(bytes.subarray(5))]);
}

function field(size, value) {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntLE(value, 0, size);
  return bytes;
}
