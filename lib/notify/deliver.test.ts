import type { ServerResponse } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { outbox } from "@/db/schema/alerts";
import { DAY_MS } from "@/lib/base/days";
import { healthWarnings } from "@/lib/services/alerts/health";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { openStore } from "@/lib/store/store";
import { eraseWaitingText, tidyOutbox } from "@/lib/store/work/outbox";
import { alertingStore } from "@/test/support/alerting-store";
import { DEFAULTS } from "@/test/support/alerts";
import { httpReceiver } from "@/test/support/receivers";
import { writeConfig } from "@/test/support/store";
import { approvingAll } from "@/test/support/verdicts";
import { channelHealth } from "./channel-state";
import { deliverDue, testChannel } from "./deliver";
import { notifyOwner } from "./enqueue";

const START = Date.parse("2026-03-03T18:00:00Z");
const stamp = approvingAll("2026-03-02");
const healthy = { day: "2026-03-03", approve: 60, reject: 40 };

/** One open breach, a webhook for it, and a receiver that gives `answers` and then 200. */
async function breached(...answers: (number | [number, object] | ((response: ServerResponse) => void))[]) {
  const receiver = await httpReceiver((response) => {
    const answer = answers.shift() ?? 200;
    if (typeof answer === "function") return answer(response);
    const [status, headers] = typeof answer === "number" ? [answer] : answer;
    response.writeHead(status, { ...headers }).end();
  });
  onTestFinished(receiver.close);
  const made = alertingStore({ defaults: DEFAULTS, alerts: { channels: [{ webhook: `${receiver.url}/s3cret` }] } });
  made.load(...stamp);
  made.pass(START);
  const types = () => receiver.requests.map(({ body }) => JSON.parse(body).type);
  /** Delivers so many seconds after the start, and gives the number of requests so far. */
  const after = async (seconds: number, eager = false) => {
    await deliverDue(made.store, { clock: () => START + seconds * 1000, eager });
    return receiver.requests.length;
  };
  return { ...made, receiver, types, after };
}

it("backs off, keeps the id and the body, and keeps no text once delivered", async () => {
  const { store, receiver, after } = await breached(500, 503);
  const attempts = [];
  for (const seconds of [0, 4, 5, 14]) attempts.push(await after(seconds));
  expect(attempts).toEqual([1, 1, 2, 2]);
  expect(healthWarnings(store, START, 0)).toEqual([
    { title: "Alerts are not reaching webhook", detail: "The server answered 503." },
  ]);
  rebuild(store.db);
  expect([await after(15), await after(9999, true)]).toEqual([3, 3]);
  expect(new Set(receiver.requests.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-timestamp"])).size).toBe(3);
  expect(store.db.select().from(outbox).all()).toMatchObject([{ status: "sent", attempts: 3, body: null }]);
  expect(healthWarnings(store, START, 0)).toEqual([]);
});

it.each(["120", new Date(START + 120_000).toUTCString()])("obeys Retry-After: %s, even when eager", async (wait) => {
  const { after } = await breached([429, { "retry-after": wait }]);
  expect([await after(0), await after(119, true), await after(120)]).toEqual([1, 1, 2]);
});

it("cuts its own back-off short when eager", async () => {
  const { after } = await breached(500);
  expect([await after(0), await after(0, true)]).toEqual([1, 2]);
});

it("lets others past a refused message, but never its own resolution", async () => {
  const { store, load, pass, types, after } = await breached(400);
  load(healthy);
  pass(START);
  notifyOwner(store, { type: "draft.waiting", title: "", lines: [], link: "/inbox" }, START);
  await after(0);
  expect(types()).toEqual(["alert.opened", "draft.waiting"]);
  expect(channelHealth(store)).toMatchObject([{ status: "failing", waiting: 2 }]);
  await after(5);
  expect(types().slice(2)).toEqual(["alert.opened", "alert.resolved"]);
});

it("stops at a 410 until a test gets through", async () => {
  const { store, types, after } = await breached(410);
  expect([await after(0), await after(99_999, true)]).toEqual([1, 1]);
  expect(channelHealth(store)).toMatchObject([{ status: "off" }]);
  expect(await testChannel(store, "webhook", START)).toBeNull();
  await after(1);
  expect(types()).toEqual(["alert.opened", "channel.test", "alert.opened"]);
});

it("follows no redirect, and sends what waited at once to a mended address", async () => {
  const { store, receiver, after } = await breached([302, { location: "/elsewhere" }]);
  await after(0);
  writeConfig(store, { defaults: DEFAULTS, alerts: { channels: [{ webhook: `${receiver.url}/new` }] } });
  await after(0);
  expect(receiver.requests.map(({ path }) => path)).toEqual(["/s3cret", "/new"]);
});

it("tells a new channel of what is open, and only those that knew of it that it is over", async () => {
  const { store, receiver, load, pass, after } = await breached();
  const withChannels = (...names: string[]) => {
    const channels = names.map((name) => ({ name, webhook: `${receiver.url}/${name}` }));
    writeConfig(store, { defaults: DEFAULTS, alerts: { channels } });
  };
  withChannels("early");
  pass(START);
  load(healthy);
  withChannels("early", "late");
  pass(START);
  tidyOutbox(store.db, store.config().alerts.channels, START);
  await after(0);
  expect(receiver.requests.map(({ path }) => path)).toEqual(["/early", "/early"]);
  expect(store.db.select().from(outbox).all()[0]).toMatchObject({ channel: "webhook", status: "dropped", body: null });
});

it("gives up on a notice after a week, and never on an alert", async () => {
  const { store, types, after } = await breached();
  notifyOwner(store, { type: "draft.waiting", title: "", lines: [], link: "/inbox" }, START);
  tidyOutbox(store.db, store.config().alerts.channels, START + 365 * DAY_MS);
  await after(0);
  expect(types()).toEqual(["alert.opened"]);
});

it("sends a waiting message without the text that was erased meanwhile", async () => {
  const { store, receiver, after } = await breached();
  eraseWaitingText(store.db, START + 1);
  await after(0);
  expect(JSON.parse(receiver.requests[0]?.body ?? "").data).toMatchObject({ kind: "floor_breach", lines: [] });
  expect(receiver.requests[0]?.body).not.toContain("400 proposals");
});

it("leaves a message to the process that is sending it, until that one's lease runs out", async () => {
  let hanging: ServerResponse | undefined;
  const { store, receiver, after } = await breached((response) => {
    hanging = response;
  });
  const other = openStore({ data: store.dir });
  onTestFinished(other.close);
  const stalled = deliverDue(other, { clock: () => START });
  await expect.poll(() => receiver.requests.length, { timeout: 10_000 }).toBe(1);
  expect([await after(29, true), await after(31)]).toEqual([1, 2]);
  hanging?.writeHead(500).end();
  await stalled;
  expect(store.db.select().from(outbox).all()).toMatchObject([{ status: "sent", error: null }]);
});
