import { on } from "node:events";
import { createServer } from "node:http";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { messageOf } from "@/lib/base/errors";
import type { FromFront, FrontTask, ToFront } from "@/lib/entry/server/front";
import { drain, listen } from "@/lib/entry/server/listen";

const HEADERS_TIMEOUT_MS = 60_000;
const SILENCE_TIMEOUT_MS = 10 * 60_000;

const task: FrontTask = workerData;
const parent = parentPort as MessagePort;
const tell = (message: FromFront) => parent.postMessage(message);

// An upload may take as long as it needs, provided that it keeps moving.
const server = createServer({ requestTimeout: 0, headersTimeout: HEADERS_TIMEOUT_MS }).setTimeout(SILENCE_TIMEOUT_MS);
const listening = await listen(server, task).catch((error) => ({ refusal: messageOf(error) }));
tell(listening);
if ("refusal" in listening) process.exit();

// Loaded only now, while the main thread starts Next, for which it needed the port.
const opening = import("./dispatch").then(({ openDispatcher }) => openDispatcher(task));
server.on("request", async (request, response) => (await opening).dispatch(request, response));
const dispatcher = await opening;
// A fault in one request must not take the gate down with it.
process.on("uncaughtException", (error) => console.error(error));
tell("ready");

for await (const [message] of on(parent, "message") as AsyncIterable<[ToFront]>) {
  if (message === "close") break;
  dispatcher.notePassProblem(message.passProblem);
}
await drain(server, dispatcher.afterDeliveries);
await dispatcher.close();
process.exit();
