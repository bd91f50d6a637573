import { hash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { sendEvent } from "@/lib/model/events/gate";
import { contentHash } from "@/lib/model/message/content-hash";
import { sendMail } from "@/lib/outbound/smtp";
import { readEvents } from "@/lib/store/queries/events";
import { smtpReceiver } from "@/test/support/receivers";
import { tempStore } from "@/test/support/store";
import { bytesInput, fileInput } from "../../input/input";
import { ingest } from "../../load/ingest";

const SEPARATOR = "From me@example.com Wed Jun  3 08:00:00 2026\n";
const BODY = "Hello.\n\nFrom here on, prices rise.\n";

const mail = (id, headers = "", body = BODY) =>
  `From: Me <me@example.com>\nTo: "Buyer, A." <Buyer@example.org>\nSubject: =?UTF-8?Q?Gr=C3=BC=C3=9Fe?=\n` +
  `Date: Wed, 3 Jun 2026 10:00:00 +0200 (CEST)\n${id ? `Message-ID: <${id}@example.com>\n` : ""}${headers}\n${body}`;
const mbox = (...mails) => mails.map((text) => SEPARATOR + text.replace(/^(>*From )/gm, ">$1")).join("\n");
const loadBytes = (store, bytes) => ingest(store, [bytesInput("Sent", Buffer.from(bytes))]);
const sendsIn = (store) => readEvents(store.db, sendEvent);
const PLAIN_HASH = contentHash({ recipients: ["buyer@example.org"], subject: "Grüße", body: BODY });

function folderOf(store, files) {
  const folder = path.join(store.dir, "Sent");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return fileInput(folder);
}

const TWO = mbox(mail("a"), mail(null));

test.each([
  ["an mbox", TWO],
  ["one with CRLF", TWO.replaceAll("\n", "\r\n")],
  ["one with a byte order mark and empty lines first", `\uFEFF\n\n${TWO}`],
  ["one with sentences left unescaped", TWO.replaceAll(">From here", "From here")],
  ["Thunderbird's", TWO.replaceAll(SEPARATOR, "From - Wed Jun 03 08:00:00 2026\n")],
  ["Gmail's", TWO.replaceAll(SEPARATOR, "From 1834567890123456789@xxx Wed Jun 03 08:00:00 +0000 2026\n")],
  ["a gzipped one", gzipSync(TWO)],
])("%s gives each mail's time, envelope and hash", async (_name, bytes) => {
  const store = tempStore();
  expect(await loadBytes(store, bytes)).toMatchObject({ accepted: 2, refused: 0 });
  const [withId, without] = sendsIn(store);
  expect(withId).toMatchObject({
    at: Date.parse("2026-06-03T08:00:00Z"),
    data: { message_id: "a@example.com", content_hashes: expect.arrayContaining([PLAIN_HASH]) },
    text: { recipients: ["Buyer@example.org"], subject: "Grüße", headers: { from: "Me <me@example.com>" } },
  });
  expect(without.data.content_hash).toBe(PLAIN_HASH);
  expect(JSON.stringify(withId)).not.toContain("prices");
});

test("the same mail from a Maildir, .eml files or an mbox is loaded once", async () => {
  const store = tempStore();
  const maildir = folderOf(store, {
    "cur/1.host:2,S": mail("a"),
    "new/2.host": mail(null),
    "cur/3.host:2,DS": mail("draft"),
    "tmp/4.host": mail("half-written"),
    ".Trash/cur/5.host:2,S": mail("elsewhere"),
  });
  expect(await ingest(store, [maildir])).toMatchObject({ accepted: 2, skipped: 3, refused: 0 });
  expect(await loadBytes(store, mbox(mail("a"), mail("a"), mail(null)))).toMatchObject({ accepted: 0, duplicate: 3 });
  expect(await loadBytes(store, mail(null).replaceAll("\n", "\r\n"))).toMatchObject({ accepted: 0, duplicate: 1 });
  const files = folderOf(tempStore(), {
    "a.EML": mail("a"),
    "b.eml": mail("b"),
    mbox: mbox(mail("c")),
    "notes.txt": "x",
  });
  expect(await ingest(store, [files])).toMatchObject({ accepted: 2, duplicate: 1, refused: 0 });
});

test("a folder's mail is read whatever its files are called, and the rest is counted", async () => {
  const store = tempStore();
  const folder = folderOf(store, {
    Sent: mbox(mail("a")),
    "old.mbox.gz": gzipSync(mbox(mail("b"), mail("c"))),
    "2025.gz": gzipSync(mbox(mail("d"))),
    "cur/1.host": mail("e"),
    "broken.gz": gzipSync(mbox(mail("f"))).fill(7, 10),
    "Sent.msf": "// <!-- <mdb:mork",
    "dovecot-uidlist": "3 V1",
    "older.pst": "!BDN",
    "Sent.sbd/2024": mbox(mail("g")),
    ".DS_Store": "x",
  });
  const result = await ingest(store, [folder]);
  expect(
    sendsIn(store)
      .map(({ data }) => data.message_id[0])
      .sort(),
  ).toEqual(["a", "b", "c", "d", "e"]);
  expect(result.problems).toMatchObject([{ message: expect.stringMatching(/^broken.gz .*damaged/) }]);
  expect(result.skipped_reasons).toEqual({
    "A hidden file": 1,
    "A mail client's index file": 2,
    "A file that is no mbox or .eml (.pst)": 1,
    "A subfolder, which is read only if you name it": 1,
  });
  expect(await ingest(store, [folderOf(tempStore(), { Sent: mbox(mail("h")) })])).toMatchObject({ accepted: 1 });
});

test("a mail that cannot be used is refused at its line, and the rest load", async () => {
  const store = tempStore();
  const result = await loadBytes(store, mbox(mail("a").replace(/Date: .*\n/, ""), "Not mail.\n", mail("b")));
  expect(result).toMatchObject({ accepted: 1, refused: 2, problems: [{ line: 1 }, { line: 11 }] });
  expect(result.problems[1].message).toContain("no From or To header");
});

test("a body in another character set has the hash of its text", async () => {
  const store = tempStore();
  const latin = mail("a", "Content-Type: text/plain; charset=ISO-8859-1\nContent-Transfer-Encoding: 8bit\n", "Café\n");
  await loadBytes(store, Buffer.from(mbox(latin), "latin1"));
  const expected = contentHash({ recipients: ["buyer@example.org"], subject: "Grüße", body: "Café" });
  expect(sendsIn(store)[0].data.content_hashes).toContain(expected);
});

test.each([
  ["long lines and accents", { body: `${"Très long. ".repeat(40)}\n.\nFin` }],
  ["CRLF", { body: "One\r\nTwo" }],
  ["a copy and a sender", { cc: ["cc@example.org"], from: "sales@example.com" }],
  [
    "HTML and an attachment",
    { html: "<p>One</p>\n<p>Two</p>", attachments: [{ name: "a.bin", content: Buffer.of(0, 13, 10, 255) }] },
  ],
])("a mail with %s, as SMTP delivered it, has the gate's hash among its own", async (_name, parts) => {
  const receiver = await smtpReceiver();
  onTestFinished(() => receiver.close());
  const message = { recipients: ["buyer@example.org"], subject: "Grüße ".repeat(20), body: "One\nTwo", ...parts };
  await sendMail(receiver.url, { ...message, sender: "me@example.com", to: message.recipients, text: message.body });

  const store = tempStore();
  await loadBytes(store, receiver.mails[0].raw);
  const attachments = message.attachments?.map(({ name, content }) => ({ name, sha256: hash("sha256", content) }));
  expect(sendsIn(store)[0].data.content_hashes).toContain(contentHash({ ...message, attachments }));
});

test.each(["To", "Cc", "Bcc"])("a mail to the owner with Resent-%s is a send to the outsider too", async (field) => {
  const store = tempStore("gate: { owner_addresses: buyer@example.org }");
  const resent = `Resent-${field}: "Out, S." <out@example.net>\nResent-Date: Fri, 5 Jun 2026 10:00:00 +0000\n`;
  expect(await loadBytes(store, mbox(mail("a"), mail("a", resent)))).toMatchObject({ accepted: 2 });
  const [original, again] = sendsIn(store);
  expect([original.data.set_aside, again.data.set_aside]).toEqual(["to_owner", undefined]);
  expect(again).toMatchObject({
    at: Date.parse("2026-06-05T10:00:00Z"),
    text: { recipients: ["Buyer@example.org", "out@example.net"] },
  });
  expect(again.data.message_id).toBeUndefined();
});
