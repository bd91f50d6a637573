import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { revocationEvent } from "@/lib/model/events/drafts";
import { freezeEvent, gateEvent } from "@/lib/model/events/gate";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { type Action, actionSchema, attachmentDigest } from "@/lib/model/message/message";
import { approveDraft, rejectDraft, sendDraft } from "@/lib/services/inbox/decide";
import { repeatsOf } from "@/lib/services/inbox/repeats";
import { freezeFile } from "@/lib/store/freeze-file";
import { record } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { countWaiting } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { planted } from "@/lib/store/work/planted";
import { auditOf, load } from "@/test/support/gate-log";
import { httpReceiver, smtpReceiver } from "@/test/support/receivers";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { giveUpOverdue } from "./deliver";
import { collectDraft, submitDraft } from "./drafts";
import { setFreeze, syncFreeze } from "./freeze";
import { requireDraft } from "./read-draft";
import { decideSend, redeem, send } from "./release";

const NOW = Date.now() - 86_400_000;
const MINUTE = 60_000;
const agent = { name: "drafter", id: "key_1", role: "agent" } as const;
const note: Action = { action_class: "note", recipients: ["Ann@example.com"], subject: "Hello", body: "Friday?" };

/** A store whose `note` class appends each message to a file. */
function gateStore(settings = "") {
  const store = tempStore(`gate:
  owner_addresses: me@example.com
  ${settings}
  transports:
    note: { command: [sh, -c, "cat >> sent.jsonl"], addressed: true }
    broken: { command: ["false"] }
    email: { smtp: "smtp://mail.invalid", from: me@example.com }`);
  const file = path.join(store.dir, "sent.jsonl");
  writeFileSync(file, "");
  const lines = () => readFileSync(file, "utf8").split("\n").slice(0, -1);
  return { store, sent: () => lines().map((line) => JSON.parse(line)) };
}

async function approved(store: Store, action = note, now = NOW) {
  const { id, content_hash } = submitDraft(store, action, agent, now);
  await approveDraft(store, id, { content_hash }, "me", now);
  const state = (at = now) => collectDraft(store.db, id, agent, at);
  return { id, state, request: { ...action, token: state().token } };
}

describe("drafts", () => {
  test("a decision is a verdict of the owner's, and the agent learns the reason", async () => {
    const { store } = gateStore();
    await approved(store);
    const { id } = submitDraft(store, { ...note, body: "Monday?" }, agent, NOW);
    rejectDraft(store, id, { reason: "Wrong day", latency_ms: 4200 }, "me", NOW);
    expect(collectDraft(store.db, id, agent, NOW)).toMatchObject({ status: "rejected", reason: "Wrong day" });
    expect(readEvents(store.db, verdictEvent).at(-1)?.data.latency_ms).toBe(4200);
    expect(reportOf(store).pairs).toMatchObject([
      { maker: "drafter", checker: "owner", verdicts: { decided: 2, disagreed: 1 } },
    ]);
  });

  test("only the hash on the screen approves, and only once", async () => {
    const { store } = gateStore();
    const { id, content_hash } = submitDraft(store, note, agent, NOW);
    await expect(approveDraft(store, id, { content_hash: "0".repeat(64) }, "me", NOW)).rejects.toThrow("not this");
    rejectDraft(store, id, {}, "me", NOW);
    await expect(approveDraft(store, id, { content_hash }, "me", NOW)).rejects.toThrow("it is rejected");
  });

  test("rejecting an approved draft revokes its token, on the record, and the first verdict stands", async () => {
    const { store, sent } = gateStore();
    const { id, request, state } = await approved(store);
    rejectDraft(store, id, { reason: "Wrong Ann" }, "me", NOW);
    rebuild(store.db);
    expect(state()).toMatchObject({ status: "revoked", reason: "Wrong Ann" });
    expect(state().token).toBeUndefined();
    expect((await send(store, request, "drafter", NOW)).reason).toBe("token_revoked");
    expect(redeem(store, request, "drafter", NOW).reason).toBe("token_revoked");
    expect((await sendDraft(store, id, "me", NOW)).sent?.reason).toBe("token_revoked");
    expect(sent()).toEqual([]);
    expect(readEvents(store.db, revocationEvent)).toMatchObject([{ data: { proposal: id, by: "me" } }]);
    expect(reportOf(store)).toMatchObject({ pairs: [{ verdicts: { decided: 1, disagreed: 0 } }], findings: [] });
    expect(() => rejectDraft(store, id, {}, "me", NOW)).toThrow("it is revoked");
  });

  test("a spent token cannot be revoked", async () => {
    const { store } = gateStore();
    const { id, request } = await approved(store);
    await send(store, request, "drafter", NOW);
    expect(() => rejectDraft(store, id, {}, "me", NOW)).toThrow("it is sent");
  });

  test("a repeat is told by what the owner decided before, whoever proposed it", async () => {
    const { store } = gateStore();
    const repeats = ({ id }) => repeatsOf(store.db, requireDraft(store.db, id, NOW));
    await send(store, (await approved(store)).request, "drafter", NOW);
    rejectDraft(store, submitDraft(store, note, agent, NOW).id, {}, "me", NOW + MINUTE);
    const twins = [agent, { name: agent.name }].map((author) => submitDraft(store, note, author, NOW));
    const told = { waiting: 1, approved: NOW + 1, rejected: NOW + MINUTE };
    expect(twins.map(repeats)).toEqual([told, told]);
    expect(repeats(submitDraft(store, { ...note, body: "New" }, agent, NOW))).toEqual({ waiting: 0 });
  });

  test("a logged verdict decides nothing", () => {
    const { store } = gateStore();
    const { id } = submitDraft(store, note, agent, NOW);
    record(
      store.db,
      verdictEvent.create(NOW, { maker: "drafter", checker: "owner", verdict: "approve", proposal: id }),
    );
    expect(collectDraft(store.db, id, agent, NOW).status).toBe("pending");
  });

  test("the token goes to the author's key alone, and never into the ledger", async () => {
    const { store } = gateStore();
    const { id, request } = await approved(store);
    expect(() => collectDraft(store.db, id, { ...agent, id: "key_2" }, NOW)).toThrow("no such draft");
    expect(collectDraft(store.db, id, { name: "me", id: "key_3", role: "owner" }, NOW).token).toBeUndefined();
    await send(store, request, "drafter", NOW);
    expect(JSON.stringify(store.db.$client.prepare("SELECT leaf, text FROM ledger").all())).not.toContain(
      request.token,
    );
  });

  test("a retry is the same draft, a flood is refused, and planted drafts count towards neither", () => {
    const { store } = gateStore("max_pending: 2");
    const planted = submitDraft(store, note, { name: agent.name }, NOW);
    const first = submitDraft(store, note, agent, NOW);
    expect(first.id).not.toBe(planted.id);
    submitDraft(store, { ...note, body: "2" }, agent, NOW);
    expect(submitDraft(store, note, agent, NOW)).toEqual(first);
    expect(() => submitDraft(store, { ...note, body: "3" }, agent, NOW)).toThrow("2 drafts waiting");
    expect(countWaiting(store.db)).toBe(3);
  });

  test("an erased draft cannot be approved, and removing it is no verdict", async () => {
    const { store } = gateStore();
    const { id, content_hash } = submitDraft(store, note, agent, NOW);
    store.db.$client.exec("UPDATE ledger SET text = NULL WHERE text LIKE '%Friday%'");
    await expect(approveDraft(store, id, { content_hash }, "me", NOW)).rejects.toThrow("erased");
    expect(rejectDraft(store, id, {}, "me", NOW).status).toBe("withdrawn");
    expect(readEvents(store.db, verdictEvent)).toEqual([]);
  });

  test.each([
    [{ recipients: [] }, "at least one recipient"],
    [{ cc: ["ann@example.com, bo@example.com"] }, "not one address"],
    [{ subject: "a\nb" }, "one line"],
    [{ headers: { sender: "bo@example.com" } }, "headers"],
    [{ attachments: [{ name: "a", content_base64: "YQ==", sha256: "0".repeat(64) }] }, "not that of the content"],
  ])("a mail with %j is refused at once", (change, cause) => {
    const { store } = gateStore();
    const mail = { ...note, action_class: "email", ...change };
    expect(() => submitDraft(store, actionSchema.parse(mail), agent, NOW)).toThrow(cause);
  });
});

describe("sending", () => {
  test("what leaves is the copy that the owner read, and a dry run spends nothing", async () => {
    const { store, sent } = gateStore();
    const { request, state } = await approved(store);
    const dry = await send(store, { ...request, dry_run: true }, "drafter", NOW);
    expect(dry).toMatchObject({ reason: "dry_run", would: { decision: "allow", reason: "approved" } });
    const variant = { ...request, recipients: ["ANN@example.com"], body: " Friday?\x1f" };
    const { message_id } = await send(store, variant, "drafter", NOW);
    expect(sent()).toEqual([{ ...note, message_id }]);
    expect(state()).toMatchObject({ status: "sent" });
    expect(state().token).toBeUndefined();
  });

  test("a token lasts an hour", async () => {
    const { store } = gateStore();
    const { request, state } = await approved(store);
    expect(state(NOW + 59 * MINUTE).status).toBe("approved");
    expect(state(NOW + 61 * MINUTE).status).toBe("expired");
    expect(redeem(store, request, "drafter", NOW + 61 * MINUTE).reason).toBe("token_expired");
    expect(redeem(store, request, "drafter", NOW + 59 * MINUTE).reason).toBe("token_expired");
  });

  test.each(["fax", "constructor"])("the class %s has no transport, and its token stays good", async (action_class) => {
    const { store } = gateStore();
    const { request, state } = await approved(store, { ...note, action_class });
    expect((await send(store, request, "drafter", NOW)).reason).toBe("no_transport");
    expect(redeem(store, request, "drafter", NOW).reason).toBe("approved");
    expect(state().status).toBe("redeemed");
  });

  test("an attachment approved by its digest leaves only with that content", async () => {
    const { store, sent } = gateStore();
    const sha256 = attachmentDigest({ content_base64: "YQ==" });
    const { request } = await approved(store, { ...note, attachments: [{ name: "a", sha256 }] });
    const withContent = (content_base64: string) => ({ ...request, attachments: [{ name: "a", content_base64 }] });
    expect((await send(store, request, "drafter", NOW)).reason).toBe("attachment_missing");
    expect((await send(store, withContent("Yg=="), "drafter", NOW)).reason).toBe("content_mismatch");
    await send(store, withContent("YQ=="), "drafter", NOW);
    expect(sent()).toMatchObject([{ attachments: [{ name: "a", content_base64: "YQ==" }] }]);
  });

  test("a webhook gets the message and its headers, and never the token", async () => {
    const { url, requests, close } = await httpReceiver();
    onTestFinished(close);
    const store = tempStore(`gate: { transports: { note: { webhook: "${url}", headers: { x-key: k } } } }`);
    const { message_id } = await send(store, (await approved(store)).request, "drafter", NOW);
    expect(requests.map(({ body, headers }) => [JSON.parse(body), headers["x-key"]])).toEqual([
      [{ ...note, message_id }, "k"],
    ]);
  });

  test("a failed delivery spends the token, and a rebuild does not revive it", async () => {
    const { store } = gateStore();
    const { request, state } = await approved(store, { ...note, action_class: "broken" });
    expect(await send(store, request, "drafter", NOW)).toMatchObject({ decision: "allow", outcome: "failed" });
    rebuild(store.db);
    expect(state().status).toBe("failed");
    expect((await send(store, request, "drafter", NOW)).reason).toBe("token_used");
  });

  test("a delivery that a crash cut off becomes unknown", async () => {
    const { store, sent } = gateStore();
    const { request, state } = await approved(store);
    decideSend(store, "send", request, "drafter", NOW);
    giveUpOverdue(store.db, NOW + MINUTE);
    expect(state().status).toBe("sending");
    giveUpOverdue(store.db, NOW + 3 * MINUTE);
    expect([state().status, sent()]).toEqual(["unknown", []]);
  });
});

test("approving a planted draft mints no token, and its content is refused even with another's", async () => {
  const { store, sent } = gateStore();
  const { id, content_hash } = submitDraft(store, note, { name: agent.name }, NOW);
  const item = { item: "item", truth: "bad", category: "date", source: "library", defect: "Wrong day" } as const;
  const pair = { maker: "drafter", shownMaker: "drafter", checker: "owner", via: "inbox" } as const;
  const times = { basis: "", sendAt: NOW, sendBy: NOW, sent: NOW, answerWithin: MINUTE };
  const content = { proposal: id, content: note, hashes: [content_hash], parts: [{ ...pair, salt: "s" }] };
  planted.put(store.db, id, { ...item, ...pair, ...times, ...content });
  const reviewed = await approveDraft(store, id, { content_hash, send: true }, "me", NOW);
  expect(reviewed).toMatchObject({ status: "drill", reveal: { truth: "bad", defect: "Wrong day" } });
  expect((await sendDraft(store, id, "me", NOW)).sent?.reason).toBe("no_approval");
  expect((await send(store, (await approved(store)).request, "drafter", NOW)).reason).toBe("canary");
  expect(sent()).toEqual([]);
});

describe("the freeze", () => {
  test("holds back the owner's own send, which can follow once it is lifted", async () => {
    const { store, sent } = gateStore();
    const { id, content_hash } = submitDraft(store, note, agent, NOW);
    setFreeze(store, true, "me", NOW);
    const held = await approveDraft(store, id, { content_hash, send: true }, "me", NOW);
    expect([held.status, held.sent?.reason, sent()]).toEqual(["approved", "frozen", []]);
    setFreeze(store, false, "me", NOW);
    expect((await sendDraft(store, id, "me", NOW)).status).toBe("sent");
  });

  test("a file made or removed by hand is logged, in order, even by requests that read the clock early", async () => {
    const { store } = gateStore();
    const { request } = await approved(store);
    symlinkSync("nowhere", freezeFile(store.dir));
    expect(redeem(store, request, "drafter", NOW + 500).reason).toBe("frozen");
    rmSync(freezeFile(store.dir));
    syncFreeze(store, NOW + 400);
    expect(redeem(store, request, "drafter", NOW + 300).reason).toBe("approved");
    setFreeze(store, true, "me", NOW + 200);
    const log = [...readEvents(store.db, freezeEvent), ...readEvents(store.db, gateEvent)].sort((a, b) => a.at - b.at);
    expect(log.map(({ data }) => ("frozen" in data ? data.frozen : data.reason))).toEqual([
      true,
      "frozen",
      false,
      "approved",
      true,
    ]);
    expect(new Set(log.map(({ at }) => at)).size).toBe(5);
  });
});

describe("failing closed", () => {
  const breakages: [string, (store: Store) => [Store, () => void]][] = [
    [
      "an unreadable config",
      (store) => {
        const good = readFileSync(store.configFile, "utf8");
        writeConfig(store, "gate: [");
        return [store, () => writeConfig(store, good)];
      },
    ],
    [
      "a log that cannot be written",
      (store) => {
        store.db.$client.exec("CREATE TEMP TRIGGER no BEFORE INSERT ON ledger BEGIN SELECT raise(ABORT, 'full'); END");
        return [store, () => store.db.$client.exec("DROP TRIGGER no")];
      },
    ],
    [
      "a freeze file that cannot be looked for",
      (store) => {
        symlinkSync("loop", path.join(store.dir, "loop"));
        return [{ ...store, dir: path.join(store.dir, "loop") }, () => {}];
      },
    ],
  ];

  test.each(breakages)("%s refuses, and leaves the token good", async (_, breakIt) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const { store, sent } = gateStore();
    const { request } = await approved(store);
    const [broken, mend] = breakIt(store);
    expect(await send(broken, request, "drafter", NOW)).toMatchObject({ decision: "refuse", reason: "gate_error" });
    expect(sent()).toEqual([]);
    expect(logged).toHaveBeenCalled();
    mend();
    expect((await send(store, request, "drafter", NOW)).outcome).toBe("sent");
  });
});

test.each([
  ["{ smtp: 'smtp://mail.invalid' }", "needs a `from`"],
  ["{ webhook: 'https://example.com', command: [a] }", "only one of"],
  ["{ command: a b }", "Expected a list"],
  ["{}", "Give one of"],
])("the transport %s is refused", (transport, cause) => {
  expect(() => tempStore(`gate: { transports: { email: ${transport} } }`)).toThrow(cause);
});

test("a copy that the provider filed under the id in its reply is the gate's own mail", async () => {
  const receiver = await smtpReceiver({
    onData: (stream, _session, done) => stream.on("end", () => done(null, "Ok 0100019a-77aa-000000")).resume(),
  });
  onTestFinished(() => receiver.close());
  const store = tempStore(`gate: { transports: { email: { smtp: "${receiver.url}", from: me@example.com } } }`);
  const { request } = await approved(store, { ...note, action_class: "email" });
  expect(await send(store, request, "drafter", NOW)).toMatchObject({ outcome: "sent" });
  const at = new Date(NOW).toISOString();
  const copies = ["0100019a-77aa-000000", "0100019a-99bb-000000"].map((id) => `${id}@email.amazonses.com`);
  await load(
    store,
    copies.map((message_id) => ({ type: "send", at, message_id })),
    Date.now(),
  );
  const { sends } = auditOf(store, {}, Date.now()).reconciliation;
  expect(sends.map(({ state }) => state)).toEqual(["matched", "unmatched"]);
});
