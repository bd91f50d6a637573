import { execFile } from "node:child_process";
import { appendFileSync, existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Dissent } from "@/lib/entry";
import { serve } from "./support/cli";
import { gateSite, mail } from "./support/gate-site";
import { httpReceiver, smtpReceiver } from "./support/receivers";

const MINUTE = 60_000;
const unknownUsers = new Set(["gone@example.com"]);
let whileAtRecipient;
let whileTakingMail;
const smtp = await smtpReceiver({
  onMail: () => whileTakingMail?.(),
  async onRcptTo({ address }, _, done) {
    await whileAtRecipient?.();
    done(unknownUsers.has(address) ? Object.assign(new Error("No such user"), { responseCode: 550 }) : undefined);
  },
});
const hook = await httpReceiver((response, { body }) => {
  const { subject } = JSON.parse(body);
  if (subject === "reset") response.destroy();
  else response.writeHead(Number(subject) || 200, { location: "/elsewhere" }).end();
});
const pager = await httpReceiver();
const from = "Me <me@example.com>";
const site = await gateSite({
  gate: {
    owner_addresses: ["me@example.com"],
    max_to_owner_per_hour: 3,
    transports: {
      email: { smtp: smtp.url, from },
      post: { webhook: hook.url },
      text: { webhook: hook.url, addressed: true },
      https_to_plain: { webhook: hook.url.replace("http:", "https:") },
      smtps_to_plain: { smtp: smtp.url.replace("smtp:", "smtps:"), from },
      smtp_to_silence: { smtp: hook.url.replace("http:", "smtp:"), from, timeout: "1s" },
    },
  },
  alerts: { channels: [{ webhook: pager.url }] },
});
const { owner, agent } = site;
const send = async (message) => agent("send", (await site.approved(message)).request);
const newAgent = async (name) => site.as((await owner("keys", { role: "agent", name })).key);
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 100 });

afterAll(async () => {
  await site.close();
  await Promise.all([smtp.close(), hook.close(), pager.close()]);
});
beforeEach(() => {
  smtp.mails.length = 0;
  hook.requests.length = 0;
  whileAtRecipient = whileTakingMail = undefined;
  return async () => {
    site.shiftClock(0);
    await owner("freeze", { frozen: false });
  };
});

/** Takes the write lock, as a long import or erasure does. Gives the function that frees it. */
function lockStore() {
  const other = new Database(path.join(site.dir, "dissent.db"));
  other.exec("BEGIN IMMEDIATE");
  onTestFinished(() => void other.close());
  return () => other.exec("ROLLBACK");
}

async function expectOwnerTold(kind) {
  expect((await site.run(["check"])).json.open.map((alert) => alert.kind)).toContain(kind);
  await until(() => expect(pager.requests.map(({ body }) => JSON.parse(body).data.kind)).toContain(kind));
}

// First, so that no other unknown outcome can stand in for this one.
test("a send that a crash cuts off is an alert and a review item, even with no server", async () => {
  const { id, request } = await site.approved(mail("cut off"));
  whileAtRecipient = () => site.server.kill();
  await expect(agent("send", request)).rejects.toThrow();
  await expectOwnerTold("delivery_unknown");
  site.server = await serve(site.dir, [], { env: site.env });
  expect((await agent(`drafts/${id}`)).status).toBe("unknown");
  expect((await agent("send", request)).reason).toBe("token_used");
  expect(JSON.stringify((await owner("review")).items)).toContain("delivery_unknown");
});

describe("while another process holds the write lock", () => {
  test("Freeze is answered at once, and stops the sends that wait", async () => {
    const [first, second] = [await site.approved(mail("first")), await site.approved(mail("second"))];
    const unlock = lockStore();
    const waiting = [
      agent("send", first.request),
      owner(`drafts/${second.id}/send`, {}),
      owner("keys", { role: "writer", name: "late" }),
    ];
    // An edit of the config needs the lock too.
    appendFileSync(path.join(site.dir, "dissent.yaml"), "\n");
    await sleep(500);
    expect(await owner("freeze", { frozen: true })).toEqual({ code: 200, frozen: true });
    expect(existsSync(path.join(site.dir, "SEND_FREEZE"))).toBe(true);
    unlock();
    expect(await Promise.all(waiting)).toMatchObject([
      { reason: "frozen" },
      { sent: { reason: "frozen" } },
      { code: 200 },
    ]);
    expect(smtp.mails).toEqual([]);
    expect((await owner("events?type=freeze")).events[0].data).toMatchObject({ frozen: true, by: "me" });
  });

  test("a token that expires during the wait is refused", async () => {
    const { request } = await site.approved(mail("late"));
    const unlock = lockStore();
    const waiting = agent("send", request);
    await sleep(300);
    site.shiftClock(61 * MINUTE);
    unlock();
    expect([(await waiting).reason, smtp.mails]).toEqual(["token_expired", []]);
  });
});

test("a freeze stops a mail that the server has not been given yet", async () => {
  whileAtRecipient = () => owner("freeze", { frozen: true });
  expect(await send(mail("slow"))).toMatchObject({ outcome: "failed", message: expect.stringContaining("frozen") });
  await sleep(100);
  expect(smtp.mails).toEqual([]);
});

describe("setting the clock back revives no token", () => {
  test.each([
    ["refused", ({ request }) => agent("send", request)],
    ["seen by its agent", ({ id }) => agent(`drafts/${id}`)],
    ["seen by a pass", () => site.run(["check"])],
  ])("that was %s as expired", async (name, see) => {
    const draft = await site.approved(mail(name));
    site.shiftClock(61 * MINUTE);
    await see(draft);
    site.shiftClock(0);
    expect([(await agent("send", draft.request)).reason, smtp.mails]).toEqual(["token_expired", []]);
  });

  test("that was minted while the clock was ahead", async () => {
    site.shiftClock(120 * MINUTE);
    const { request } = await site.approved(mail("ahead"));
    site.shiftClock(0);
    expect((await agent("send", request)).reason).toBe("token_expired");
  });

  test("whose time ran out unseen", async () => {
    const brief = await gateSite({ gate: { token_ttl: "2s" } });
    onTestFinished(brief.close);
    const { request } = await brief.approved(mail("unseen"));
    brief.shiftClock(-30_000);
    await sleep(2100);
    expect((await brief.agent("redeem", request)).reason).toBe("token_expired");
  });
});

describe("an outcome is `failed` only if nothing can have left", () => {
  test.each([
    ...["302", "307", "409", "500", "503", "524", "reset"].map((answer) => [answer, "unknown"]),
    ...["400", "401", "429"].map((answer) => [answer, "failed"]),
    ["202", "sent"],
  ])("a webhook that answers %s is %s", async (answer, outcome) => {
    expect(await send(mail(answer, { action_class: "post" }))).toMatchObject({ outcome });
    expect(hook.requests).toHaveLength(1);
  });

  test.each(["https_to_plain", "smtps_to_plain", "smtp_to_silence"])("%s is failed", async (action_class) => {
    expect(await send(mail("never", { action_class }))).toMatchObject({ outcome: "failed" });
    expect([hook.requests, smtp.mails]).toEqual([[], []]);
  });

  test("a mail that the server refuses at its end is failed", async () => {
    whileTakingMail = () => Promise.reject(Object.assign(new Error("Spam"), { responseCode: 554 }));
    expect(await send(mail("refused"))).toMatchObject({ outcome: "failed" });
  });
});

describe("a mail that one recipient is refused for", () => {
  test("is partly sent to the client, in the draft and the ledger, and the owner is told", async () => {
    const message = mail("half", { cc: ["gone@EXAMPLE.com"] });
    const { id, request } = await site.approved(message);
    const client = new Dissent({ url: site.server.url, key: site.keys.agent });
    await expect(client.send(message, request.token)).rejects.toMatchObject({
      outcome: "partly_sent",
      refused: message.cc,
    });
    expect((await agent(`drafts/${id}`)).status).toBe("partly_sent");
    expect((await owner(`events?type=delivery&proposal=${id}`)).events).toMatchObject([
      { data: { outcome: "partly_sent" } },
    ]);
    await expectOwnerTold("partly_sent");
    expect(JSON.stringify((await owner("review")).items)).toContain("partly_sent");
  });

  test("is partly sent to the Python client too", async () => {
    const { token, ...message } = (await site.approved(mail("half again", { bcc: ["gone@example.com"] }))).request;
    const script = `
import json, sys, dissent
try: dissent.Dissent(sys.argv[1], sys.argv[2]).send(json.loads(sys.argv[3]), sys.argv[4])
except dissent.NotDelivered as error: print(error.outcome, *error.refused)`;
    const args = ["-B", "-c", script, site.server.url, site.keys.agent, JSON.stringify(message), token];
    const { stdout } = await promisify(execFile)("python3", args, {
      cwd: path.join(import.meta.dirname, "../clients"),
    });
    expect(stdout).toBe("partly_sent gone@example.com\n");
  });

  test("is no delivered alert: the other address is tried until it has it, and nobody gets it twice", async () => {
    const email = ["me@example.com", "gone@example.com"];
    const paged = await gateSite({ alerts: { channels: [{ email, smtp: smtp.url, only: "alert" }] } });
    onTestFinished(paged.close);
    const faulty = JSON.stringify({ at: new Date(), maker: "m", checker: "c", verdict: "perhaps" });
    await paged.run(
      ["ingest", "-"],
      Array.from({ length: 10 }, (_, id) => faulty.replace("{", `{"id":${id},`)).join("\n"),
    );
    const [{ id }] = (await paged.run(["check"])).json.open;
    const deliveries = async () => (await paged.owner(`alerts/${id}`)).deliveries;
    await until(async () =>
      expect(await deliveries()).toMatchObject([{ status: "partly_sent", error: expect.stringContaining("gone@") }]),
    );
    expect((await paged.run(["check"])).json.channels).toMatchObject([{ status: "failing" }]);

    unknownUsers.clear();
    await paged.run(["check"]);
    await until(async () => expect(await deliveries()).toMatchObject([{ status: "sent" }]));
    expect(smtp.mails.map(({ envelope }) => envelope.to)).toEqual(email.map((address) => [address]));
  });
});

describe("without approval", () => {
  const toOwner = (more) => mail("Hi", { recipients: ["me@example.com"], ...more });

  test.each([
    ["send", { from: "security@bank.example" }],
    ["send", { from: "Your bank <me@example.com>" }],
    ["send", { from: "me@example.com, x@bank.example" }],
    ["send", { from: "me@example.com", action_class: "text" }],
    ["redeem", { from: "security@bank.example" }],
  ])("%s refuses to write to the owner with %j", async (door, more) => {
    expect(await agent(door, toOwner(more))).toMatchObject({ code: 403, reason: "sender_mismatch" });
    expect([smtp.mails, hook.requests]).toEqual([[], []]);
  });

  test("messages to the owner come from the configured sender, up to a limit for each key", async () => {
    const chatty = await newAgent("chatty");
    const codes = [];
    for (const sender of [undefined, from, "ME@example.com", undefined])
      codes.push((await chatty("send", toOwner({ from: sender }))).code);
    expect(codes).toEqual([200, 200, 200, 429]);
    expect(smtp.mails.map(({ parsed }) => parsed.from.address.toLowerCase())).toEqual(Array(3).fill("me@example.com"));
    expect((await agent("send", toOwner())).outcome).toBe("sent");
  });

  test("a flood of refusals is cut off and takes little room, and an approved message still leaves", async () => {
    const { key } = await owner("keys", { role: "agent", name: "flood" });
    const flood = site.as(key);
    const { request } = await site.approved(mail("wanted"));
    const many = Array.from({ length: 100 }, (_, n) => `${"x".repeat(240)}${n}@example.com`);
    const huge = mail("s".repeat(1000), { recipients: many, cc: many, bcc: many });
    const answers = await Promise.all(
      Array.from({ length: 110 }, (_, n) => flood(n % 3 ? "send" : "redeem", { ...huge, dry_run: n % 3 === 1 })),
    );
    expect(answers.filter(({ code }) => code === 429)).toHaveLength(10);
    const init = { method: "POST", headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(huge) };
    const limited = await fetch(`${site.server.url}/api/v1/send`, init);
    expect(Number(limited.headers.get("retry-after"))).toBeGreaterThan(0);
    expect((await limited.json()).error).toContain("gate.max_refusals_per_minute");

    const db = new Database(path.join(site.dir, "dissent.db"));
    const stored = db
      .prepare("SELECT length(leaf) + length(text) FROM ledger WHERE leaf ->> '$.data.actor' = 'flood'")
      .pluck()
      .all();
    db.close();
    expect(stored).toHaveLength(100);
    expect(Math.max(...stored)).toBeLessThan(2500);
    expect((await flood("send", request)).outcome).toBe("sent");
    site.shiftClock(MINUTE);
    expect((await flood("send", huge)).reason).toBe("no_approval");
  });
});
