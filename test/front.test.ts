import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { readDraft } from "@/lib/services/gate/read-draft";
import { openStore } from "@/lib/store/store";
import { createKey, removeDir, tempDir } from "./support/cli";
import { gateSite, mail } from "./support/gate-site";
import { httpReceiver } from "./support/receivers";

const scratch = tempDir();
const stallFile = path.join(scratch, "stalled");
let answerHook = (response) => response.end();
const hook = await httpReceiver((response) => answerHook(response));
const gate = { transports: { email: { webhook: hook.url, addressed: true } } };
const site = await gateSite(
  { gate },
  {
    STALL_FILE: stallFile,
    NODE_OPTIONS: `--import ${pathToFileURL(path.join(import.meta.dirname, "support/stall.mjs"))}`,
  },
);
const writer = await createKey(site.dir, "writer");
afterAll(async () => {
  rmSync(stallFile, { force: true });
  await Promise.all([site.close(), hook.close()]);
  removeDir(scratch);
});

const verdict = (id) =>
  JSON.stringify({ id, at: "2026-03-01T10:00:00Z", maker: "m", checker: "c", verdict: "approve" });
const call = (route, key, init = {}) =>
  fetch(site.server.url + route, { ...init, headers: { authorization: `Bearer ${key}`, ...init.headers } });
const post = (body) => call("/api/v1/events", writer, { method: "POST", body });

test("while a page holds the main thread, posts, the gate, Freeze and health are answered", async () => {
  const { id, request: approved } = await site.approved(mail("first"));
  process.kill(site.server.pid, "SIGUSR2");
  await vi.waitFor(() => expect(existsSync(stallFile)).toBe(true), 10_000);
  let page;
  const loading = call("/pairs", site.keys.owner).then(async (response) => (page = await response.text()));

  expect(await (await post(verdict("during"))).json()).toMatchObject({ accepted: 1 });
  expect(await site.agent("send", approved)).toMatchObject({ decision: "allow", outcome: "sent" });
  expect(await site.agent(`drafts/${id}`)).toMatchObject({ status: "sent" });
  const second = await site.agent("drafts", mail("second"));
  expect(await site.agent(`drafts/${second.id}/withdraw`, {})).toMatchObject({ status: "withdrawn" });
  expect(await site.owner("freeze", { frozen: true })).toMatchObject({ frozen: true });
  expect(await site.agent("redeem", mail("third"))).toMatchObject({ reason: "frozen" });
  expect(await site.owner("freeze", { frozen: false })).toMatchObject({ frozen: false });
  expect((await fetch(`${site.server.url}/api/health`)).status).toBe(200);
  expect(page).toBeUndefined();

  rmSync(stallFile);
  await loading;
  expect(page).toContain("Pairs");
});

test("posts that arrive together are each stored once, and a bad one spoils no other", async () => {
  const bodies = Array.from({ length: 60 }, (_, n) =>
    n % 10 === 9 ? '{"verdict": "perhaps"}' : verdict(`v${n % 30}`),
  );
  const answers = await Promise.all(bodies.map(async (body) => (await post(body)).json()));
  const total = (kind) => answers.reduce((sum, answer) => sum + answer[kind], 0);
  expect([total("accepted"), total("duplicate"), total("refused")]).toEqual([27, 27, 6]);
  expect((await site.run(["verify"])).code).toBe(0);
});

test.each([
  ["small", 3],
  ["large", 1500],
])("a %s post loads alike plain, gzipped and in chunks", async (name, rows) => {
  const body = Array.from({ length: rows }, (_, n) => verdict(`${name}${n}`)).join("\n");
  expect(await (await post(body)).json()).toMatchObject({ accepted: rows });
  expect(await (await post(gzipSync(body))).json()).toMatchObject({ accepted: 0, duplicate: rows });
  const chunked = await call("/api/v1/events", writer, {
    method: "POST",
    body: new Blob([body]).stream(),
    duplex: "half",
  });
  expect(await chunked.json()).toMatchObject({ accepted: 0, duplicate: rows });
});

test.each(["/api/v1/freeze", "/api/v1/keys"])(
  "%s refuses a body that grows past its limit, in words",
  async (route) => {
    const sent = request(site.server.url + route, {
      method: "POST",
      headers: { authorization: `Bearer ${site.keys.owner}` },
    });
    sent.write(" ".repeat(3 * 2 ** 20));
    const [response] = await once(sent, "response");
    expect([response.statusCode, await text(response)]).toEqual([413, expect.stringContaining("larger than 1 MiB")]);
    sent.destroy();
  },
);

test.each(["/api/health", "/login"])("%s has the security headers, and refuses another's host name", async (route) => {
  const { headers } = await fetch(site.server.url + route);
  expect(headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  expect(headers.get("cache-control")).toContain("no-store");
  const [response] = await once(
    request(site.server.url + route, { headers: { host: "other.example" } }).end(),
    "response",
  );
  expect(response.resume().statusCode).toBe(421);
});

/** Sends a request's headers, and gives a function that sends its body and gives the answer. */
async function begun(route, key) {
  const headers = { authorization: `Bearer ${key}`, expect: "100-continue" };
  const sent = request(site.server.url + route, { method: "POST", headers });
  await once(sent, "continue");
  // By the time this is answered, the server has let the first one in.
  await fetch(`${site.server.url}/api/health`);
  return async (body) => {
    const [response] = await once(sent.end(body), "response");
    return { code: response.statusCode, ...JSON.parse(await text(response)) };
  };
}

test.each([
  ["no_approval", JSON.stringify({ gate })],
  ["gate_error", "gate: ["],
])("a send whose body comes after an edit of the config gets %s", async (reason, edited) => {
  const configFile = path.join(site.dir, "dissent.yaml");
  writeFileSync(configFile, JSON.stringify({ gate: { ...gate, owner_addresses: ["ann@example.com"] } }));
  onTestFinished(() => writeFileSync(configFile, JSON.stringify({ gate })));
  expect(await site.agent("send", mail("early"))).toMatchObject({ reason: "owner_channel" });
  const finish = await begun("/api/v1/send", site.keys.agent);
  writeFileSync(configFile, edited);
  expect(await finish(JSON.stringify(mail("late")))).toMatchObject({ code: 403, reason });
});

test("a post stores nothing if its key is revoked before its body has come", async () => {
  const finish = await begun("/api/v1/events", await createKey(site.dir, "writer", "brief"));
  expect((await site.run(["keys", "revoke", "brief"])).code).toBe(0);
  expect(await finish(verdict("revoked"))).toMatchObject({ code: 401 });
  expect(await (await post(verdict("revoked"))).json()).toMatchObject({ accepted: 1, duplicate: 0 });
});

test("failed logins are counted together on every route", async () => {
  for (let tries = 0; tries < 10; tries++) await call("/api/v1/events", "wrong", { method: "POST", body: "{}" });
  expect((await call("/api/v1/report", "wrong")).status).toBe(429);
});

test("a stopping server waits for a delivery that outlasts its grace, and records it", async () => {
  const { id, request: approved } = await site.approved(mail("slow"));
  let stopped;
  answerHook = (response) => {
    stopped = site.server.stop();
    setTimeout(() => response.end(), 5500);
  };
  expect(await site.agent("send", approved)).toMatchObject({ outcome: "sent" });
  expect(await stopped).toBe(0);
  const store = openStore({ data: site.dir });
  onTestFinished(() => store.close());
  expect(readDraft(store.db, id, Date.now()).status).toBe("sent");
});
