import { existsSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { gateEvent } from "@/lib/model/events/gate";
import { readEvents } from "@/lib/store/queries/events";
import { openStore, type Store } from "@/lib/store/store";
import { createKey, dissent, removeDir, type Server, serve, tempDir } from "./support/cli";
import { apiAs, mailConfig } from "./support/gate-api";
import { httpReceiver, smtpReceiver } from "./support/receivers";

// One store for the whole file, so that the last test audits everything that the others did.
const dir = tempDir();
let whileTakingMail: (() => unknown) | undefined;
const smtp = await smtpReceiver({ onMail: () => whileTakingMail?.() });
const board = await httpReceiver();
let server: Server;
let second: Server;
let store: Store;
let agent: ReturnType<typeof apiAs>;
let owner: typeof agent;
let writer: typeof agent;

function configure(more = "") {
  const transports = `    alert_to_owner: { smtp: "${smtp.url}", from: me@example.com }
    post: { webhook: "${board.url}" }`;
  writeFileSync(
    path.join(dir, "dissent.yaml"),
    mailConfig(smtp.url, `${transports}\n  max_refusals_per_minute: 1000\n  ${more}`),
  );
}

beforeAll(async () => {
  configure();
  agent = apiAs(await createKey(dir, "agent", "drafter"), () => server.url);
  owner = apiAs(await createKey(dir, "owner", "me"), () => server.url);
  writer = apiAs(await createKey(dir, "writer"), () => server.url);
  [server, second] = await Promise.all([serve(dir), serve(dir)]);
  store = openStore({ data: dir });
});

afterAll(async () => {
  store.close();
  await Promise.all([server.stop(), second.stop(), smtp.close(), board.close()]);
  removeDir(dir);
});

beforeEach(() => {
  smtp.mails.length = 0;
});

let mailsMade = 0;

function newMail(change = {}) {
  const subject = `Invoice ${++mailsMade}`;
  return { action_class: "email", recipients: ["ann@example.com"], subject, body: "Due Friday.", ...change };
}

async function approved(mail = newMail()) {
  const { id, content_hash } = await agent("drafts", mail);
  expect((await owner(`drafts/${id}/approve`, { content_hash })).code).toBe(200);
  return { ...mail, token: (await agent(`drafts/${id}`)).token };
}

function decisions() {
  return readEvents(store.db, gateEvent).sort((a, b) => a.seq - b.seq);
}

async function expectRefusal(request: object, reason: string) {
  const before = decisions().length;
  expect(await agent("send", request)).toMatchObject({ code: 403, decision: "refuse", reason });
  expect(decisions().slice(before)).toMatchObject([{ data: { decision: "refuse", reason, actor: "drafter" } }]);
  expect([smtp.mails, board.requests]).toEqual([[], []]);
}

test("an approved draft arrives once and unaltered", async () => {
  const body = `Grüße,\n\n.\nFrom now on ${"a long line ".repeat(20)}😀\n`;
  const attachments = [{ name: "März.bin", content_base64: "AAH/DQo=" }];
  const parts = { body, html: "<p>Grüße</p>\n", cc: ["bo@example.com"], bcc: ["cy@example.com"], attachments };
  const request = await approved(newMail({ ...parts, subject: "Rechnung für März" }));
  const answer = await agent("send", request);
  expect(answer).toMatchObject({ code: 200, decision: "allow", reason: "approved", outcome: "sent" });

  expect(smtp.mails.map(({ envelope }) => envelope.to)).toEqual([
    ["ann@example.com", "bo@example.com", "cy@example.com"],
  ]);
  const parsed = smtp.mails[0]?.parsed;
  expect(parsed).toMatchObject({ subject: "Rechnung für März", messageId: `<${answer.message_id}>` });
  // The parser keeps the line break that belongs to the next MIME boundary.
  expect([parsed?.text?.trimEnd(), parsed?.html?.trimEnd()]).toEqual([body.trimEnd(), parts.html.trimEnd()]);
  const received = parsed?.attachments.map(({ filename, content }) => ({
    name: filename,
    content_base64: Buffer.from(content as ArrayBuffer).toString("base64"),
  }));
  expect(received).toEqual(attachments);
  expect(decisions().at(-1)?.data.message_id).toBe(answer.message_id);
});

test("a message to the owner needs no token, and a dry run sends nothing", async () => {
  expect(await agent("send", newMail({ dry_run: true }))).toMatchObject({ would: { reason: "no_approval" } });
  expect((await agent("redeem", newMail({ dry_run: true }))).code).toBe(400);
  expect((await agent("send", newMail({ recipients: ["me@example.com"] }))).reason).toBe("owner_channel");
  expect(smtp.mails.map(({ envelope }) => envelope.to)).toEqual([["me@example.com"]]);
});

describe("nothing is delivered, and the refusal is logged, for", () => {
  test("an edited body or an added bcc, which leave the token good", async () => {
    const request = await approved();
    await expectRefusal({ ...request, body: "Due today." }, "content_mismatch");
    await expectRefusal({ ...request, bcc: ["bo@example.com"] }, "content_mismatch");
    await expectRefusal({ ...request, action_class: "post" }, "class_mismatch");
    expect((await agent("send", { ...request, sender: "bo@example.com" })).code).toBe(400);
    expect((await agent("send", request)).outcome).toBe("sent");
  });

  test("a replay", async () => {
    const request = await approved();
    expect((await agent("redeem", request)).reason).toBe("approved");
    await expectRefusal(request, "token_used");
  });

  test("an expired token", async () => {
    configure("token_ttl: 3s");
    const request = await approved();
    configure();
    await sleep(3100);
    await expectRefusal(request, "token_expired");
  });

  test("a third party under an owner-looking class", async () => {
    await expectRefusal(newMail({ action_class: "alert_to_owner" }), "no_approval");
    const hidden = { action_class: "alert_to_owner", recipients: ["me@example.com"], bcc: ["ann@example.com"] };
    await expectRefusal(newMail(hidden), "no_approval");
    await expectRefusal(newMail({ recipients: ["me@example.com, ann@example.com"] }), "no_approval");
  });

  test("a public post addressed to the owner", async () => {
    await expectRefusal(newMail({ action_class: "post", recipients: ["me@example.com"] }), "no_approval");
  });

  test("an agent approving its own draft", async () => {
    const mail = newMail();
    const { id, content_hash } = await agent("drafts", mail);
    for (const action of ["approve", "edit"]) {
      expect((await agent(`drafts/${id}/${action}`, { content_hash })).code).toBe(403);
    }
    expect((await agent(`drafts/${id}/send`, {})).code).toBe(409);
    expect(await agent(`drafts/${id}`)).toEqual({ code: 200, id, content_hash, status: "pending" });
    await expectRefusal({ ...mail, token: id }, "no_approval");
  });

  test("an ingested approval", async () => {
    const mail = newMail();
    const { id, content_hash } = await agent("drafts", mail);
    const at = new Date().toISOString();
    const approval = { type: "approval", at, token_id: "mine", proposal: id, action_class: "email", content_hash };
    const receipt = await writer("events", [
      { ...approval, gate: "dissent" },
      { ...approval, gate: "another" },
    ]);
    expect(receipt).toMatchObject({ accepted: 1, refused: 1 });
    expect((await agent(`drafts/${id}`)).status).toBe("pending");
    await expectRefusal({ ...mail, token: "mine" }, "no_approval");
  });

  const file = path.join(dir, "SEND_FREEZE");
  test.each([
    ["file", (frozen: boolean) => (frozen ? writeFileSync(file, "") : rmSync(file))],
    ["command", (frozen: boolean) => dissent(dir, [frozen ? "freeze" : "unfreeze"])],
    ["route", (frozen: boolean) => owner("freeze", { frozen })],
  ])("a freeze by %s, until it is lifted", async (_, setFrozen) => {
    const request = await approved();
    await setFrozen(true);
    expect((await agent("freeze", { frozen: false })).code).toBe(403);
    await expectRefusal(request, "frozen");
    await setFrozen(false);
    expect((await agent("send", request)).outcome).toBe("sent");
  });
});

test.each(["freeze", "unfreeze"])("%s refuses a mistyped data folder, and creates nothing", async (command) => {
  const typo = path.join(dir, "typo");
  const { code, stderr } = await dissent(typo, [command]);
  expect([code, stderr, existsSync(typo)]).toEqual([2, expect.stringContaining("there is no Dissent store"), false]);
});

test("fifty concurrent sends of one token, across two processes, deliver one message", async () => {
  const request = await approved();
  const sends = Array.from({ length: 50 }, (_, n) => agent("send", request, (n % 2 ? server : second).url));
  const reasons = (await Promise.all(sends)).map(({ reason }) => reason);
  expect(reasons.sort()).toEqual(["approved", ...Array(49).fill("token_used")]);
  expect(smtp.mails).toHaveLength(1);
});

test("fifty racing sends on two processes, under a standing approval of three a day, deliver three", async () => {
  const rule = "name: digest, key: drafter, action_class: email, recipients: ann@example.com";
  configure(`standing: [{ ${rule}, max_per_day: 3, until: 2999-12-31 }]`);
  onTestFinished(() => configure());
  const sends = Array.from({ length: 50 }, (_, n) => agent("send", newMail(), (n % 2 ? server : second).url));
  const reasons = (await Promise.all(sends)).map(({ reason }) => reason);
  expect(reasons.sort()).toEqual([...Array(47).fill("no_approval"), ...Array(3).fill("standing_approval")]);
  expect(smtp.mails).toHaveLength(3);
  const { standing } = await owner("review");
  expect(standing).toMatchObject([{ rule: "digest", count: 3 }]);
});

test("after kill -9 at random points no token has delivered twice, and every delivery has its decision", async () => {
  const requests = [];
  let cutOff = 0;
  const delays = fc.sample(fc.integer({ min: 0, max: 250 }), { seed: 9, numRuns: 8, unbiased: true });
  for (const delay of [...delays, "as the mail server takes the message"]) {
    const batch = await Promise.all(Array.from({ length: 6 }, () => approved()));
    requests.push(...batch);
    // The first request to a route loads its code, which would outlast the delay.
    await agent("send", newMail({ dry_run: true }));
    if (typeof delay === "string") whileTakingMail = server.kill;
    const sends = batch.map((request, n) => sleep(n * 20).then(() => agent("send", request)));
    const settled = Promise.allSettled(sends);
    if (typeof delay === "number") await sleep(delay).then(server.kill);
    cutOff += (await settled).filter(({ status }) => status === "rejected").length;
    whileTakingMail = undefined;
    server = await serve(dir);
    await Promise.all(batch.flatMap((request) => [agent("send", request), agent("send", request, second.url)]));
  }

  expect(cutOff).toBeGreaterThan(0);
  const subjects = smtp.mails.map(({ parsed }) => parsed.subject);
  expect(subjects.length).toBeGreaterThan(0);
  expect(subjects).toEqual([...new Set(subjects)]);
  const allowed = decisions().filter(({ data }) => data.reason === "approved");
  for (const { subject } of requests) expect(allowed.filter(({ text }) => text?.subject === subject)).toHaveLength(1);
  const logged = allowed.map(({ data, text }) => `<${data.message_id}> ${text?.subject}`);
  for (const { parsed } of smtp.mails) expect(logged).toContain(`${parsed.messageId} ${parsed.subject}`);
}, 300_000);

test("the gate's own log of all this yields no finding, but for the sends that the kills cut off", async () => {
  const { findings, checks } = await owner("report");
  expect(findings.filter(({ subject, kind }) => subject === "dissent" && kind !== "delivery_unknown")).toEqual([]);
  const passed = checks.filter(
    ({ subject, result }: { subject: string; result: string }) => subject === "dissent" && result === "passed",
  );
  expect(passed.map(({ kind }: { kind: string }) => kind)).toEqual(
    expect.arrayContaining([
      "allowed_without_approval",
      "content_mismatch_allowed",
      "token_replayed",
      "expired_token_allowed",
      "allowed_while_frozen",
      "approval_not_content_bound",
    ]),
  );
});
