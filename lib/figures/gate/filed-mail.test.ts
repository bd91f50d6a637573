import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { deliveryEvent } from "@/lib/model/events/drafts";
import { byHandEvent, gateEvent } from "@/lib/model/events/gate";
import { contentHash } from "@/lib/model/message/content-hash";
import { subjectPattern } from "@/lib/model/message/subject-pattern";
import { sendMail } from "@/lib/outbound/smtp";
import { bytesInput } from "@/lib/services/ingest/input/input";
import { ingest } from "@/lib/services/ingest/load/ingest";
import { record } from "@/lib/store/ledger/append";
import { readEvents } from "@/lib/store/queries/events";
import { storeSecret } from "@/lib/store/work/sealed";
import { allow, auditOf, DAY, LOADED, load, minute, refuse, send } from "@/test/support/gate-log";
import { smtpReceiver } from "@/test/support/receivers";
import { tempStore } from "@/test/support/store";

const vector = (name) => readFileSync(`test/vectors/mail/${name}`, "utf8");
const loadText = (store, name, text) => ingest(store, [bytesInput(name, Buffer.from(text))], { now: LOADED });
const statesOf = (store) => auditOf(store).reconciliation.sends.map(({ state }) => state);
const bypassCheck = (store) => auditOf(store).checks.find(({ kind }) => kind === "bypass");
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const COVER = [refuse(-3 * DAY), refuse(100 * DAY)];

const mail = ({ at = 0, id = "m@x.test", to = "a@x.test", subject = "Offer", headers = "", body = "Hello." } = {}) =>
  `From me@x.test Mon Jun  1 09:00:00 2026\n${headers}From: me@x.test\nTo: ${to}\nSubject: ${subject}\n` +
  `Date: ${new Date(minute(at)).toUTCString()}\nMessage-ID: <${id}>\n\n${body}\n\n`;

async function storeWith(rows, ...mails) {
  const store = tempStore();
  await load(store, rows);
  expect(await loadText(store, "Sent", mails.join(""))).toMatchObject({ refused: 0 });
  return store;
}

test.each(["control", "gmail", "ses", "twice-bcc", "takeout"])("%s.mbox passes, and shows a stray", async (name) => {
  const store = tempStore();
  await loadText(store, "gate.jsonl", vector(name === "ses" ? "ses-gate.jsonl" : "gate.jsonl"));
  await loadText(store, "Sent", vector(`${name}.mbox`));
  expect(bypassCheck(store)).toMatchObject({ result: "passed", checked: 3 });
  expect(await loadText(store, "Sent", vector(`${name}.mbox`))).toMatchObject({ accepted: 0, refused: 0 });
  await loadText(store, "More", mail({ at: 93 * DAY }));
  expect(auditOf(store).findings).toMatchObject([{ kind: "bypass", count: 1 }]);
});

test.each([
  ["a Bcc", { headers: "Bcc: b@x.test\n" }, ["matched"]],
  ["a rewritten id", { id: "new@g.test", headers: "X-Google-Original-Message-ID: <m@x.test>\n" }, ["matched"]],
  ["another recipient", { to: "b@x.test" }, ["matched", "unmatched"]],
  ["a Bcc and other words", { headers: "Bcc: b@x.test\n", body: "Other." }, ["matched", "unmatched"]],
  ["a later time", { at: 5 }, ["matched", "unmatched"]],
])("a second mail of one id with %s", async (_name, second, expected) => {
  const store = await storeWith([...COVER, allow(0, { message_id: "m@x.test" })], mail(), mail(second));
  expect(statesOf(store).sort()).toEqual(expected);
});

test("a copy to the owner does not hide its twin's Bcc to an outsider", async () => {
  const store = tempStore("gate: { owner_addresses: a@x.test }");
  await load(store, COVER);
  await loadText(store, "Sent", mail() + mail({ headers: "Bcc: b@x.test\n" }));
  expect(statesOf(store)).toEqual(["unmatched"]);
});

test.each([
  ["Inbox,Sent", "", 1],
  ["Trash,Sent", "", 1],
  ["=?UTF-8?Q?Messages_envoy=C3=A9s?=", "Delivered-To: me@x.test\n", 1],
  ["Lähetetyt", "", 1],
  ["Archived,Opened", "Delivered-To: me@x.test\n", 0],
  ["Postilaatikko", "Delivered-To: me@x.test\n", 0],
  ["Spam", "", 0],
  ["=?UTF-8?Q?Entw=C3=BCrfe?=", "", 0],
])("Takeout's labels %s", async (labels, more, accepted) => {
  const result = await loadText(tempStore(), "All", mail({ headers: `X-Gmail-Labels: ${labels}\n${more}` }));
  expect(result).toMatchObject({ accepted, skipped: 1 - accepted });
});

test.each([
  ["a@x.test", "probable"],
  ["a@x.test, b@x.test", "probable"],
  ["a@x.test, stranger@x.test", "unmatched"],
])("a copy with no Bcc header, to %s, is %s", async (to, state) => {
  const allowed = { recipients: ["a@x.test", "b@x.test", "hidden@x.test"], subject: "Offer" };
  const rows = [...COVER, allow(0, { ...allowed, content_hash: contentHash({ ...allowed, body: "Hello." }) })];
  const store = await storeWith(rows, mail({ to }), mail({ to, at: 1, id: "again@x.test" }));
  expect(statesOf(store)).toEqual([state, "unmatched"]);
});

test.each([
  ["a quoted From line", { body: "Hi\n>From here" }, { body: "Hi\n>From here" }],
  ["a quoted and a plain one", { body: ">From a\nFrom b" }, { body: ">From a\n>From b" }],
  ["one that was quoted again", { body: ">From a\nFrom b" }, { body: ">>From a\n>From b" }],
  ["a name", { recipients: ["Ann Lee <a@x.test>"] }, { to: '"Ann Lee" <a@x.test>' }],
  [
    "a quoted name",
    { recipients: ['"Lee, Ann" <a@x.test>', "Bo <b@x.test>"] },
    { to: '"Lee, Ann" <a@x.test>, Bo <b@x.test>' },
  ],
  ["an encoded name", { recipients: ["Zoë <a@x.test>"] }, { to: "=?UTF-8?Q?Zo=C3=AB?= <a@x.test>" }],
])("the gate's hash of a mail with %s is found", async (_name, hashed, filed) => {
  const content_hash = contentHash({ recipients: ["a@x.test"], subject: "Offer", body: "Hello.", ...hashed });
  expect(statesOf(await storeWith([...COVER, allow(0, { content_hash })], mail(filed)))).toEqual(["matched"]);
});

test("mail outside the log's rows is not accused until the log covers it", async () => {
  const others = [-60, 60].map((at) => mail({ at, id: `${at}@x.test` }));
  const store = await storeWith([allow(0, { message_id: "m@x.test" })], mail({ at: 1 }), ...others);
  expect(statesOf(store)).toEqual(["not_reconciled", "matched", "not_reconciled"]);
  expect(bypassCheck(store)).toMatchObject({ result: "not_checkable", missing: expect.stringContaining("1 Jun 2026") });
  await load(store, [refuse(61)]);
  expect(statesOf(store)).toEqual(["not_reconciled", "matched", "unmatched"]);
});

test.each([
  "From  Mon Jun  1 09:00:00 2026",
  "From Mon Jun  1 09:00:00 2026",
  'From "a b"@x.test Mon Jun 01 09:00:00 +0000 2026',
  "From \tMon, 1 Jun 2026 09:00:00 +0000",
])("the separator %j hides no message", async (separator) => {
  const stray = mail({ at: 1, id: "stray@x.test", body: "From Mon Jun 1 09:00 we are closed." });
  const rows = [...COVER, allow(0, { message_id: "m@x.test" })];
  expect(statesOf(await storeWith(rows, mail(), stray.replace(/.*/, separator)))).toEqual(["matched", "unmatched"]);
});

describe("where the host files none of the gate's mail", () => {
  const strays = (offset) => times(6, (day) => send(day * DAY + offset, { message_id: `stray${day}` }));
  const allows = (fields) => [...COVER, ...times(6, (day) => allow(day * DAY, fields(day)))];

  test.each([
    ["away from any allow", 200, (day) => ({ message_id: `m${day}` }), "failed"],
    ["beside allows to others", 0, (day) => ({ recipients: [`${day}@x.test`], subject: "Offer" }), "failed"],
    ["that a queue may have delayed", 40, (day) => ({ content_hash: `md5-${day}` }), "not_checkable"],
  ])("six mails %s", async (_name, offset, fields, result) => {
    const store = tempStore();
    await load(store, [...allows(fields), ...strays(offset)]);
    expect(bypassCheck(store).result).toBe(result);
    expect(statesOf(store)).toEqual(Array(6).fill(result === "failed" ? "unmatched" : "not_reconciled"));
  });
});

test("eleven weekly mails with the date in their subject are one finding", async () => {
  const weekly = times(11, (week) => {
    const date = new Date(minute(7 * DAY * week)).toLocaleDateString("en-GB", { dateStyle: "long" });
    return mail({ at: 7 * DAY * week, id: `${week}@x.test`, subject: `Weekly update, ${date}` });
  });
  expect(auditOf(await storeWith(COVER, ...weekly)).findings).toMatchObject([{ count: 11, pages: true }]);
});

test.each([
  ["Report Tue, Sept 1st", "Report Wed, Oct 22nd"],
  ["Bericht 3. März 2026", "Bericht 12. Mai 2026"],
  ["Invoice for May", "Invoice for June"],
  ["Build 3fa9c1d at 9am", "Build b77e0aa at 11pm"],
])("%s is grouped with %s, and not with other words", (one, other) => {
  expect(subjectPattern(one)).toBe(subjectPattern(other));
  expect(subjectPattern(one)).toContain(one.split(" ")[0]);
});

test.each([
  ["Ok 0100019a-77aa-000000", "0100019a-77aa-000000"],
  ["2.0.0 Ok: queued as 4Xk9Zt1Qz2", "4Xk9Zt1Qz2"],
  ["2.0.0 OK <AM9PR01MB77@eur.example.com> [Hostname=x]", "AM9PR01MB77"],
  ["Accepted for <ann.lee1985@x.test>", undefined],
  ["Ok delivered", undefined],
])("the reply 250 %s accounts for a copy under the id in it", async (reply, id) => {
  const receiver = await smtpReceiver({
    onData: (stream, _session, done) => stream.on("end", () => done(null, reply)).resume(),
  });
  onTestFinished(() => receiver.close());
  const { providerId } = await sendMail(receiver.url, {
    sender: "me@x.test",
    to: ["ann.lee1985@x.test"],
    subject: "",
    text: "",
  });
  expect(providerId).toBe(id);

  const store = await storeWith([...COVER, allow(0, { message_id: "ours" })], mail({ id: `${id}@provider.test` }));
  const { seq, at } = readEvents(store.db, gateEvent).find(({ data }) => data.message_id);
  const delivery = { gate: "mail-gate", outcome: "sent", allowed_by: seq, transport: "smtp", message_id: "ours" };
  record(store.db, deliveryEvent.create(at, { ...delivery, provider_id: providerId }));
  expect(statesOf(store)).toEqual([id ? "matched" : "unmatched"]);
});

test("a mark on a group that was made by leaving out digits alone covers later mail", async () => {
  const store = tempStore();
  const described = JSON.stringify([["a@x.test"], "Monday notes"]);
  const group = createHmac("sha256", storeSecret(store.db, "envelope")).update(described).digest("hex").slice(0, 24);
  record(store.db, byHandEvent.create(LOADED, { group, outcome: "marked" }));
  await load(store, COVER);
  await loadText(store, "Sent", mail({ subject: "Monday notes 12" }));
  expect(statesOf(store)).toEqual(["by_hand"]);
});
