import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { parseConfig } from "@/lib/model/config/parse";
import type { Notification } from "@/lib/model/notification";
import { channelHealth } from "@/lib/notify/channel-state";
import { deliverDue } from "@/lib/notify/deliver";
import { notifyOwner } from "@/lib/notify/enqueue";
import { alertingStore } from "@/test/support/alerting-store";
import { DEFAULTS, HOSTILE_NAME, SIGNING_KEY, signedWebhooks } from "@/test/support/alerts";
import { httpReceiver, smtpReceiver } from "@/test/support/receivers";
import { approvingAll } from "@/test/support/verdicts";
import { chatBody, chatTitle } from "./chat-text";

const stamp = (names) => approvingAll("2026-03-02", names);

async function allChannels(answer: Parameters<typeof httpReceiver>[0] = (response) => response.end('{"ok":true}')) {
  const [http, smtp] = await Promise.all([httpReceiver(answer), smtpReceiver()]);
  onTestFinished(async () => void (await Promise.all([http.close(), smtp.close()])));
  const channels = [
    { webhook: `${http.url}/hook`, secret: [`whsec_${btoa("the key that is on its way out")}`, SIGNING_KEY] },
    { slack: `${http.url}/slack` },
    { telegram: "123:abc", chat_id: -100, api_url: http.url },
    { ntfy: `${http.url}/ntfy/mine`, token: "tk" },
    { email: "me@example.com", smtp: smtp.url },
  ];
  const made = alertingStore({ defaults: DEFAULTS, public_url: "https://dissent.example.com", alerts: { channels } });
  const at = (path: string) => http.requests.filter((request) => request.path === path);
  const bodies = (path: string) => at(path).map(({ body }) => JSON.parse(body));
  const received = async () => {
    await deliverDue(made.store);
    const chats = { slack: bodies("/slack"), telegram: bodies("/bot123:abc/sendMessage"), ntfy: bodies("/ntfy/") };
    return { ...chats, hooks: signedWebhooks(at("/hook")), mails: smtp.mails.map(({ parsed }) => parsed), at };
  };
  return { ...made, received };
}

it("says what happened, the evidence and the link in every channel, and a hostile name stays text", async () => {
  const { load, pass, received } = await allChannels();
  load(...stamp({ maker: "drafter\r\nBcc: x@example.com", checker: HOSTILE_NAME }));
  pass("2026-03-03");
  const { slack, telegram, ntfy, hooks, mails, at } = await received();
  const title = `drafter Bcc: x@example.com → ${HOSTILE_NAME} has breached its floor`;

  expect(hooks).toMatchObject([{ type: "alert.opened", data: { kind: "floor_breach", checker: HOSTILE_NAME } }]);
  expect(slack).toMatchObject([{ mrkdwn: false, text: expect.stringContaining("&lt;!channel&gt; &lt;img src=x") }]);
  expect(slack[0].text).not.toMatch(/[<>]/);
  expect(telegram).toMatchObject([{ chat_id: "-100", text: expect.stringContaining(title) }]);
  expect(telegram[0]).not.toHaveProperty("parse_mode");
  expect(ntfy).toMatchObject([{ topic: "mine", title, priority: 4, click: hooks[0].data.link }]);
  expect(at("/ntfy/")[0]?.headers.authorization).toBe("Bearer tk");
  expect(mails).toMatchObject([{ subject: `[Dissent] ${title}` }]);
  expect([mails[0]?.html, mails[0]?.bcc]).toEqual([undefined, undefined]);
  for (const text of [slack[0].text, telegram[0].text, ntfy[0].message, mails[0]?.text]) {
    expect(text).toContain("0 of 600 proposals");
    expect(text).toContain("Evidence: https://dissent.example.com/evidence?");
    expect(text).toContain(`https://dissent.example.com/alerts/${hooks[0].data.id}`);
  }
});

it("makes one chat message of many alerts, and one webhook of each", async () => {
  const { load, pass, received } = await allChannels();
  load(...Array.from({ length: 60 }, (_, n) => stamp({ checker: `judge-number-${n}` })).flat());
  pass("2026-03-03");
  const { slack, telegram, ntfy, hooks, mails } = await received();
  expect([slack, telegram, ntfy, mails, hooks].map(({ length }) => length)).toEqual([1, 1, 1, 1, 60]);
  const [, more] = telegram[0].text.match(/and (\d+) more/);
  expect(telegram[0].text).toMatch(/^60 alerts raised\n/);
  expect(telegram[0].text.match(/•/g).length + Number(more)).toBe(60);
  expect(mails[0]?.text?.match(/•/g)).toHaveLength(60);
});

it("splits a long notice for chats, and loses no line", async () => {
  const { store, received } = await allChannels();
  const lines = Array.from({ length: 300 }, (_, n) => `pair ${n} → 審査役 is under its floor`);
  notifyOwner(store, { type: "digest.weekly", title: "Week", lines, link: "/" }, Date.now());
  const { ntfy, hooks, mails } = await received();
  expect(ntfy.length).toBeGreaterThan(1);
  expect(ntfy.flatMap(({ message }) => message.split("\n").slice(0, -1))).toEqual(lines);
  expect([hooks.length, mails.length]).toEqual([1, 1]);
});

it("fits any message in 4,000 bytes", () => {
  const text = fc.tuple(fc.string({ unit: "binary" }), fc.nat(600)).map(([part, times]) => part.repeat(times));
  fc.assert(
    fc.property(fc.record({ title: text, lines: fc.array(text), evidence: text }), (parts) => {
      const message = { ...parts, link: "https://dissent.example.com/alerts/alert_0123456789abcdef" } as Notification;
      expect(Buffer.byteLength(chatTitle(message) + chatBody(message))).toBeLessThan(4000);
    }),
  );
});

it("reads Telegram's own answers: a moved chat, a wait, and a 200 that is not ok", async () => {
  const answers: [number, object][] = [
    [400, { ok: false, parameters: { migrate_to_chat_id: -200 } }],
    [429, { ok: false, description: "Too Many Requests", parameters: { retry_after: 3600 } }],
    [200, { hello: "a proxy's page" }],
  ];
  const { store, load, pass, received } = await allChannels((response, { path }) => {
    const [status, body] = (path.startsWith("/bot") && answers.shift()) || [200, {}];
    response.writeHead(status).end(JSON.stringify(body));
  });
  const state = () => channelHealth(store).find(({ kind }) => kind === "telegram");
  load(...stamp());
  pass("2026-03-03");
  expect((await received()).telegram.map(({ chat_id }) => chat_id)).toEqual(["-100", "-200"]);
  await deliverDue(store, { eager: true });
  expect(state()?.error).toBe("The server answered 429. It said: Too Many Requests.");
  await deliverDue(store, { clock: () => Date.now() + 3_600_000 });
  expect(state()).toMatchObject({ status: "failing", waiting: 1, error: expect.stringContaining("not Telegram's") });
});

describe("settings", () => {
  const parse = (alerts: string) => parseConfig(`alerts:\n  ${alerts}\n`, "dissent.yaml").config.alerts;
  const url = "http://127.0.0.1:9/x";

  it("name the channels, and keep those names apart", () => {
    const { channels } = parse(`channels: [{slack: "${url}"}, {slack: "${url}", name: ops}, {slack: "${url}"}]`);
    expect(channels.map(({ name }) => name)).toEqual(["slack", "ops", "slack-2"]);
  });

  it("read the digest as a switch or a time", () => {
    const read = ["on_below: false", "digest: true", "digest: false", "digest: {day: Friday}"].map(parse);
    const monday = { day: "monday", hour: 8 };
    expect(read.map(({ digest }) => digest)).toEqual([monday, monday, null, { day: "friday", hour: 8 }]);
  });

  it.each([
    [`channels: [{webhook: "${url}", secret: "open sesame"}]`, "line 2: alerts.channels.0.secret: Expected whsec_"],
    [`channels: [{slack: "${url}", chat_id: 1}]`, 'unknown key "chat_id"'],
    [`channels: [{slak: "${url}"}]`, "exactly one of webhook, slack"],
    [`channels: ["${url}"]`, "exactly one of webhook, slack"],
    ['channels: [{telegram: "1:a"}]', "chat_id is missing"],
    ["channels: [{ntfy: mine}]", "Expected an address"],
    ['channels: [{ntfy: "http://127.0.0.1:9"}]', "ending in the topic"],
    [`channels: [{slack: "${url}", name: a}, {webhook: "${url}", name: a}]`, "its own name"],
    ["digest: weekly", "Expected true, false, or a time"],
  ])("refuse %s", (alerts, message) => {
    expect(() => parse(alerts)).toThrow(message);
  });
});
