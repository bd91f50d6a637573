import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { actionSchema, messageHash } from "@/lib/model/message/message";
import { bareAddress } from "@/lib/outbound/mail-address";
import { approveDraft, rejectDraft } from "@/lib/services/inbox/decide";
import { candidateHashes } from "@/lib/services/ingest/formats/mail/hashes";
import { ledgerPages, readEvents } from "@/lib/store/queries/events";
import { attached, calendarText, LUNCH } from "@/test/support/invites";
import { httpReceiver, smtpReceiver } from "@/test/support/receivers";
import { tempStore } from "@/test/support/store";
import { collectDraft, submitDraft } from "./drafts";
import { setFreeze } from "./freeze";
import { listOwnDrafts, sendOwnDraft, withdrawDraft } from "./own-drafts";
import { requireDraft } from "./read-draft";
import { send } from "./release";

const NOW = Date.now();
const agent = { name: "drafter", id: "key_1", role: "agent" } as const;
const other = { name: "other", id: "key_2", role: "agent" } as const;
const mail = { action_class: "email", recipients: ["ann@example.com"], subject: "Re: Friday", body: "Ten suits me." };
const [smtp, hook] = await Promise.all([smtpReceiver(), httpReceiver()]);
afterAll(() => Promise.all([smtp.close(), hook.close()]));

let store;
beforeEach(() => {
  smtp.mails.length = 0;
  store = tempStore(`gate:
  owner_addresses: me@example.com
  max_pending: 3
  transports:
    email: { smtp: "${smtp.url}", from: Me <me@example.com> }
    chat: { webhook: "${hook.url}", addressed: true }`);
});

async function approved(message) {
  const { id, content_hash } = submitDraft(store, message, agent, NOW);
  await approveDraft(store, id, { content_hash }, "me", NOW);
  return { id, content_hash, token: collectDraft(store.db, id, agent, NOW).token };
}

describe("a reply", () => {
  const reply = {
    ...mail,
    recipients: ['"Lee, Änn" <ann@example.com>'],
    reply_to: "Desk <desk@example.com>",
    in_reply_to: "<Two@example.com>",
    references: ["one@example.com", "<Two@example.com>"],
  };

  test("arrives with its headers, and a change to any of them after approval is refused", async () => {
    const { token, content_hash } = await approved(reply);
    for (const change of [
      { in_reply_to: "<three@example.com>" },
      { in_reply_to: "<two@example.com>" },
      { in_reply_to: undefined },
      { references: reply.references.toReversed() },
      { reply_to: "other@example.org" },
      { recipients: ["Bo <ann@example.com>"] },
    ]) {
      expect((await send(store, { ...reply, ...change, token }, "drafter", NOW)).reason).toBe("content_mismatch");
    }
    expect((await send(store, { ...reply, token }, "drafter", NOW)).outcome).toBe("sent");
    expect(smtp.mails).toMatchObject([
      {
        envelope: { to: ["ann@example.com"] },
        parsed: {
          to: [{ name: "Lee, Änn", address: "ann@example.com" }],
          replyTo: [{ name: "Desk", address: "desk@example.com" }],
          inReplyTo: "<Two@example.com>",
          references: "<one@example.com> <Two@example.com>",
        },
      },
    ]);
    expect(candidateHashes(smtp.mails[0].parsed)).toContain(content_hash);
  });

  test("has one hash however its ids are written, and empty fields add nothing", () => {
    const hashOf = (change) => messageHash(actionSchema.parse({ ...mail, ...change }));
    expect(hashOf({ references: "<a@x>\r\n <b@x>", in_reply_to: "b@x" })).toBe(
      hashOf({ references: ["a@x", "b@x"], in_reply_to: "<b@x>" }),
    );
    expect(hashOf({ references: [], in_reply_to: "", reply_to: "" })).toBe(hashOf({}));
  });

  test.each([
    { in_reply_to: "<a@x>\r\nBcc: other@example.org" },
    { in_reply_to: "a@x\n" },
    { in_reply_to: "<a@x> <b@x>" },
    { references: ["<a@x>\nBcc:other@example.org"] },
    { references: "<a@x>\r\nBcc: other@example.org" },
    { reply_to: "a@example.com\r\nBcc: other@example.org" },
  ])("cannot add a header with %j", (change) => {
    expect(actionSchema.safeParse({ ...mail, ...change }).error?.issues[0]?.path[0]).toBe(Object.keys(change)[0]);
  });
});

describe("a name", () => {
  const toOwner = (change) => send(store, { ...mail, recipients: ["me@example.com"], ...change }, "drafter", NOW);

  test.each([
    "Me <ME@example.com>",
    "<me@example.com>",
    '"A \\"B\\", C" <me@example.com>',
    '"me@example.com" <me@example.com>',
  ])("%s is the owner", async (recipient) => {
    expect(await toOwner({ recipients: [recipient] })).toMatchObject({ reason: "owner_channel", outcome: "sent" });
    expect(smtp.mails[0].envelope.to.map((to) => to.toLowerCase())).toEqual(["me@example.com"]);
  });

  test.each([
    '"me@example.com" <other@example.org>',
    "me@example.com <other@example.org>",
    "me\uFF20example.com <other@example.org>",
    "=?utf-8?q?me=40example.com?= <other@example.org>",
    '"<me@example.com>" <other@example.org>',
    "other@example.org, Me <me@example.com>",
    "root, Me <me@example.com>",
    "Me <me@example.com>, other@example.org",
    '"Me\r\nBcc: other" <me@example.com>',
    "Me\u202E <me@example.com>",
  ])("%j is nobody's address", async (recipient) => {
    expect(bareAddress(recipient)).toBe(recipient);
    expect((await toOwner({ recipients: [recipient] })).reason).toBe("no_approval");
    for (const change of [{ cc: [recipient] }, { from: recipient }, { reply_to: recipient }]) {
      expect(() => submitDraft(store, { ...mail, ...change }, agent, NOW)).toThrow("not one address");
    }
  });

  test("that nobody approved does not reach a transport that might take it for a person", async () => {
    await toOwner({ action_class: "chat", recipients: ["+15550100 <me@example.com>"] });
    expect(JSON.parse(hook.requests[0].body).recipients).toEqual(["me@example.com"]);
  });

  test("replies to a message for the owner go to the owner, unless it is approved", async () => {
    expect((await toOwner({ reply_to: "Me <me@example.com>" })).reason).toBe("owner_channel");
    const outward = { ...mail, recipients: ["me@example.com"], reply_to: "Me <other@example.org>" };
    expect((await toOwner(outward)).reason).toBe("sender_mismatch");
    expect((await toOwner({ ...outward, token: (await approved(outward)).token })).reason).toBe("approved");
  });
});

test.each([
  ["REQUEST", "\r\n"],
  ["CANCEL", "\n"],
])("a calendar file leaves as a %s, byte for byte", async (method, lineEnd) => {
  const invite = attached(calendarText([LUNCH], [`METHOD:${method}`]).replaceAll("\r\n", lineEnd));
  const { id, content_hash } = await approved({ ...mail, attachments: [invite, attached("Menu", "menu.txt")] });
  await sendOwnDraft(store, id, agent, NOW);
  const [{ raw, parsed }] = smtp.mails;
  const [, type, content] = /multipart\/alternative.*?Content-Type: (text\/calendar[^\r]*).*?\r\n\r\n([^-]*)/s.exec(
    raw,
  );
  expect([type, content.replace(/\s/g, "")]).toEqual([
    `text/calendar; charset=utf-8; method=${method}`,
    invite.content_base64,
  ]);
  expect(parsed.attachments.map(({ filename }) => filename)).toEqual([null, "invite.ics", "menu.txt"]);
  expect(candidateHashes(parsed)).toContain(content_hash);
});

describe("an agent's own drafts", () => {
  test("a note is erasable text, and is neither hashed nor sent", async () => {
    const { id, content_hash } = await approved({ ...mail, note: "Asked for twice" });
    expect(content_hash).toBe(messageHash(mail));
    expect(requireDraft(store.db, id, NOW).note).toBe("Asked for twice");
    const chat = await approved({ ...mail, action_class: "chat", note: "Asked for twice" });
    for (const each of [id, chat.id]) await sendOwnDraft(store, each, agent, NOW);
    const leaves = [...ledgerPages(store.db)].flat().map(({ leaf }) => leaf);
    expect([smtp.mails[0].raw, hook.requests.at(-1).body, ...leaves].join()).not.toContain("twice");
  });

  test("another key can neither list, withdraw nor send them", async () => {
    const { id } = await approved(mail);
    const waiting = submitDraft(store, { ...mail, subject: "Monday" }, agent, NOW);
    const listed = listOwnDrafts(store.db, agent, NOW);
    expect(listed).toMatchObject([
      { id, status: "approved" },
      { id: waiting.id, status: "pending", title: "Monday" },
    ]);
    expect(listed[0]).not.toHaveProperty("token");
    expect(listOwnDrafts(store.db, other, NOW)).toEqual([]);
    expect(() => withdrawDraft(store.db, id, other, NOW)).toThrow("no such draft");
    await expect(sendOwnDraft(store, id, other, NOW)).rejects.toThrow("no such draft");
  });

  test("a withdrawn draft cannot be approved, and is no verdict", async () => {
    const { id, content_hash } = submitDraft(store, mail, agent, NOW);
    for (const _ of [1, 2]) expect(withdrawDraft(store.db, id, agent, NOW).status).toBe("withdrawn");
    await expect(approveDraft(store, id, { content_hash }, "me", NOW)).rejects.toThrow("withdrawn");
    expect(readEvents(store.db, verdictEvent)).toEqual([]);
  });

  test("withdrawing kills a token, and comes too late for a draft that was sent", async () => {
    const { id, token } = await approved(mail);
    expect(withdrawDraft(store.db, id, agent, NOW).status).toBe("withdrawn");
    expect((await send(store, { ...mail, token }, "drafter", NOW)).reason).toBe("token_revoked");
    const second = await approved(mail);
    await sendOwnDraft(store, second.id, agent, NOW);
    expect(() => withdrawDraft(store.db, second.id, agent, NOW)).toThrow("it is sent");
  });

  test("proposing and withdrawing in a loop cannot fill the store", () => {
    for (const _ of [1, 2, 3]) withdrawDraft(store.db, submitDraft(store, mail, agent, NOW).id, agent, NOW);
    expect(() => submitDraft(store, mail, agent, NOW)).toThrow("withdrawn 3 drafts");
    expect(submitDraft(store, mail, agent, NOW + 3_700_000).id).toBeDefined();
  });

  test.each(["ann@example.com", "me@example.com"])("a draft to %s is sent once, and not if rejected", async (to) => {
    const message = { ...mail, recipients: [to] };
    const rejected = submitDraft(store, message, agent, NOW);
    rejectDraft(store, rejected.id, {}, "me", NOW);
    await expect(sendOwnDraft(store, rejected.id, agent, NOW)).rejects.toThrow("rejected");
    const { id } = await approved(message);
    await Promise.allSettled([1, 2, 3].map(() => sendOwnDraft(store, id, agent, NOW)));
    expect([smtp.mails.length, requireDraft(store.db, id, NOW).status]).toEqual([1, "sent"]);
  });

  test("a freeze holds a draft, and keeps its approval", async () => {
    const { id } = await approved(mail);
    setFreeze(store, true, "me", NOW);
    expect(await sendOwnDraft(store, id, agent, NOW)).toMatchObject({ status: "approved", sent: { reason: "frozen" } });
  });
});
