import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { DEFAULTS, daysAgo, HOSTILE_NAME, SIGNING_KEY, signedWebhooks } from "./support/alerts";
import { createKey, dissent, removeDir, serve, tempDir } from "./support/cli";
import { httpReceiver, type ReceivedRequest, smtpReceiver } from "./support/receivers";
import { approvingAll, verdicts } from "./support/verdicts";

const PATIENT = { timeout: 90_000, interval: 200 };
const stamp = approvingAll(daysAgo(3));
const healthy = { day: daysAgo(1), approve: 60, reject: 40 };

function dataFolder(alerts: object) {
  const dir = tempDir();
  onTestFinished(() => removeDir(dir));
  const config = path.join(dir, "dissent.yaml");
  writeFileSync(config, JSON.stringify({ defaults: DEFAULTS, alerts: { digest: false, ...alerts } }));
  const load = async (...batches: Parameters<typeof verdicts>[0][]) => {
    const file = path.join(dir, `${batches[0].day}.jsonl`);
    writeFileSync(
      file,
      batches
        .flatMap(verdicts)
        .map(({ at, data }) => `${JSON.stringify({ at, ...data })}\n`)
        .join(""),
    );
    expect((await dissent(dir, ["ingest", file])).code).toBe(0);
  };
  return { dir, config, load };
}

async function receiver(answer?: Parameters<typeof httpReceiver>[0]) {
  const made = await httpReceiver(answer);
  onTestFinished(made.close);
  return made;
}

async function served(dir: string) {
  const server = await serve(dir);
  onTestFinished(async () => void (await server.kill()));
  return server;
}

it("delivers a breach once, through a dead receiver and a killed server, and then its recovery once", async () => {
  let isUp = false;
  const accepted: ReceivedRequest[] = [];
  const hook = await receiver((response, request) => {
    if (!isUp) return response.destroy();
    accepted.push(request);
    return response.end();
  });
  const pings = await receiver();
  const { dir, load } = dataFolder({ channels: [{ webhook: hook.url, secret: SIGNING_KEY }], ping: pings.url });
  const health = async (url: string) => (await fetch(`${url}/api/health`)).json();

  const first = await served(dir);
  await load(...stamp);
  await expect.poll(() => health(first.url), PATIENT).toMatchObject({ status: "ok", failing_channels: 1 });
  await expect.poll(() => pings.requests.length, PATIENT).toBeGreaterThan(0);
  await first.kill();
  const attempts = hook.requests.length;
  const second = await served(dir);
  await expect.poll(() => hook.requests.length, PATIENT).toBeGreaterThan(attempts);

  isUp = true;
  await expect.poll(() => accepted.length, PATIENT).toBe(1);
  expect(new Set(signedWebhooks(hook.requests).map(({ id }) => id)).size).toBe(1);
  for (let pass = 0; pass < 10; pass++) {
    expect(await dissent(dir, ["check"])).toMatchObject({
      code: 1,
      json: { opened: [], open: [{ kind: "floor_breach" }] },
    });
  }
  expect(accepted).toHaveLength(1);

  await load(healthy);
  await expect.poll(() => accepted.length, PATIENT).toBe(2);
  expect((await dissent(dir, ["check"])).code).toBe(0);
  const headers = { authorization: `Bearer ${await createKey(dir, "auditor")}` };
  expect(await (await fetch(`${second.url}/metrics`, { headers })).text()).toContain('open{severity="critical"} 0');
  expect((await fetch(`${second.url}/metrics`)).status).toBe(401);
  expect(await second.stop()).toBe(0);
  const [opened, ...later] = signedWebhooks(accepted);
  expect(opened).toMatchObject({ type: "alert.opened", data: { maker: "drafter", checker: "judge", status: "open" } });
  expect(later).toMatchObject([{ type: "alert.resolved", data: { id: opened.data.id, resolution: "recovered" } }]);
  expect((await dissent(dir, ["verify"])).code).toBe(0);
}, 300_000);

it("sends one alert when several processes check at once", async () => {
  // Slow, so that the others finish their pass while the first is still sending.
  const hook = await receiver((response) => setTimeout(() => response.end(), 1500));
  const { dir, load } = dataFolder({ channels: [{ webhook: hook.url, secret: SIGNING_KEY }] });
  await load(...stamp);
  const runs = await Promise.all([1, 2, 3, 4].map(() => dissent(dir, ["check"])));
  expect(runs.map(({ code }) => code)).toEqual([1, 1, 1, 1]);
  expect(runs.flatMap(({ json }) => json.opened)).toHaveLength(1);
  expect(signedWebhooks(hook.requests)).toHaveLength(1);
});

it("keeps a hostile name plain text in every channel and in the terminal", async () => {
  const [http, smtp] = await Promise.all([receiver((response) => response.end('{"ok":true}')), smtpReceiver()]);
  onTestFinished(smtp.close);
  const { dir, load } = dataFolder({
    channels: [
      { webhook: `${http.url}/hook`, secret: SIGNING_KEY },
      { slack: `${http.url}/slack` },
      { telegram: "1:a", chat_id: 7, api_url: http.url },
      { ntfy: `${http.url}/topic` },
      { email: "me@example.com", smtp: smtp.url },
    ],
  });
  await load(...approvingAll(daysAgo(3), { checker: HOSTILE_NAME }));
  const { stdout } = await dissent(dir, ["check"], { json: false });
  const sent = Object.fromEntries(http.requests.map((request) => [request.path, JSON.parse(request.body)]));
  const texts = [stdout, sent["/hook"].data.checker, sent["/bot1:a/sendMessage"].text, sent["/"].title];
  for (const text of [...texts, smtp.mails[0]?.parsed.subject]) expect(text).toContain(HOSTILE_NAME);
  expect(sent["/slack"].text).toContain("&lt;!channel&gt; &lt;img src=x onerror=alert(1)&gt; =1+1");
  expect(smtp.mails[0]?.parsed.html).toBeUndefined();
});

it("tells of a broken config through the last good channels", async () => {
  const hook = await receiver();
  const { dir, config } = dataFolder({ channels: [{ webhook: hook.url, secret: SIGNING_KEY }] });
  await dissent(dir, ["keys", "create", "--role", "writer", "--name", "ci"]);
  expect((await dissent(dir, ["check"])).code).toBe(0);
  writeFileSync(config, "alerts: [unclosed\n");
  expect((await dissent(dir, ["check"])).code).toBe(1);
  expect(signedWebhooks(hook.requests)).toMatchObject([
    { data: { kind: "config_unreadable", summary: expect.stringContaining("dissent.yaml, line") } },
  ]);
});

it("refuses to call a mistyped folder all clear", async () => {
  const { dir } = dataFolder({});
  const { code, stdout, stderr } = await dissent(path.join(dir, "typo"), ["check"]);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining("There is no Dissent store")]);
});

it("pages with no config at all when a checker stops rejecting, until the owner accepts the new rate", async () => {
  const { dir, config, load } = dataFolder({});
  writeFileSync(config, "{}");
  await load(...Array.from({ length: 30 }, (_, n) => ({ day: daysAgo(n), approve: 90, reject: n < 5 ? 0 : 10 })));
  expect(await dissent(dir, ["check"])).toMatchObject({
    code: 1,
    json: { opened: [{ kind: "dropped", state: "dropped" }] },
  });
  const accept = () => dissent(dir, ["accept-rate", "--checker", "judge", "--reason", "The drafter was retrained"]);
  expect((await accept()).code).toBe(0);
  expect(await accept()).toMatchObject({ code: 2, stderr: expect.stringContaining("no open drop alarm") });
  expect(await dissent(dir, ["check"])).toMatchObject({ code: 0, json: { resolved: [{ resolution: "accepted" }] } });
});
