import { expect, test } from "vitest";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { messageHash } from "@/lib/model/message/message";
import { requireDraft } from "@/lib/services/gate/read-draft";
import { erase } from "@/lib/services/proof/erase";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { countWaiting, waitingDrafts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { storyOf } from "@/test/support/evidence";
import { inboxStore, letter } from "@/test/support/inbox";
import { reportOf } from "@/test/support/store";
import { rejectDraft } from "./decide";
import { repeatsOf } from "./repeats";

const fix = { body: "Friday?" };

test("an edited draft arrives as edited, and the original is refused with the way to the new text", async () => {
  const { smtp, propose, edit, approve, collect, send, findings } = await inboxStore();
  const attachments = [{ name: "menu.txt", content_base64: btoa("soup") }];
  const draft = propose({ attachments });
  await approve(edit(draft, { ...fix, cc: ["bo@example.com"] }));

  const { token, message, ...state } = collect(draft);
  expect(message).toEqual({ ...letter, ...fix, cc: ["bo@example.com"], attachments });
  expect(state).toMatchObject({ status: "approved", edited: true, content_hash: messageHash(message) });
  expect(await send({ attachments, token })).toMatchObject({
    reason: "content_mismatch",
    message: expect.stringContaining(`Fetch the edited \`message\` with GET /api/v1/drafts/${draft.id}`),
  });
  expect(smtp.mails).toEqual([]);

  expect(await send({ ...message, token })).toMatchObject({ outcome: "sent" });
  expect(smtp.mails.map(({ parsed }) => [parsed.text.trim(), parsed.attachments.length])).toEqual([["Friday?", 1]]);
  expect(findings()).toEqual([]);
});

test.each(["approve", "reject"])("edits count as one revise, whatever follows: %s", async (last) => {
  const { store, propose, edit, approve, tick, findings } = await inboxStore(
    "pairs: [{ maker: drafter, checker: owner, guards: dissent }]",
  );
  const draft = propose();
  const undone = edit(edit(draft, { ...fix, reason: "Typo" }), { body: letter.body });
  if (last === "approve") await approve(undone, { send: true });
  else rejectDraft(store, draft.id, {}, "me", tick());
  expect(readEvents(store.db, verdictEvent)).toMatchObject([
    { data: { verdict: "revise", content_hash: draft.content_hash }, text: { reason: "Typo" } },
  ]);
  expect(reportOf(store).pairs).toMatchObject([{ checker: "owner", verdicts: { decided: 1, disagreed: 1 } }]);
  expect(findings()).toEqual([]);
});

test("an edit, and each decision after it, is bound to the hash that was read", async () => {
  const { store, propose, edit, approve, tick } = await inboxStore();
  const draft = propose();
  const edited = edit(draft, fix);
  expect(() => edit(draft, { body: "Monday?" })).toThrow("has been edited");
  expect(() => rejectDraft(store, draft.id, { content_hash: draft.content_hash }, "me", tick())).toThrow("edited");
  await expect(approve(draft)).rejects.toThrow("has been edited");
  expect(() => edit(edited, { body: " Friday? " })).toThrow("changes nothing");
  expect(() => edit(edited, { recipients: ["ann"] })).toThrow("not one address");
  await approve(edited);
  expect(() => edit(edited, { body: "Monday?" })).toThrow("it is approved");
});

test("proposing either text again makes no second draft, until the edited one has left", async () => {
  const { store, propose, edit, approve, collect, send } = await inboxStore();
  const draft = propose();
  const edited = edit(draft, fix);
  expect([propose(), propose(fix).id]).toEqual([draft, draft.id]);
  await approve(edited);
  expect(propose()).toEqual(draft);
  expect(countWaiting(store.db)).toBe(0);

  await send({ ...fix, token: collect(draft).token });
  propose();
  propose(fix);
  expect(waitingDrafts(store.db).map((again) => repeatsOf(store.db, again))).toEqual([
    { waiting: 0, edited: expect.any(Number) },
    { waiting: 0, approved: expect.any(Number) },
  ]);
});

test.each([
  [fix, "changes only one"],
  [{ ...fix, html: "<p>Fridya?</p>" }, "changes only one"],
  [{ html: "<p>Friday?</p>" }, "changes only one"],
  [{ ...fix, html: "<p>Friday?</p>" }, { html: "<p>Friday?</p>" }],
  [{ ...fix, html: null }, { html: undefined }],
  [{ ...fix, one_part_only: true }, { html: "<p>Fridya?</p>" }],
  [{ subject: "Dinner" }, { html: "<p>Fridya?</p>" }],
])("the text and the HTML do not drift apart unasked: %j", async (change, result) => {
  const { propose, edit } = await inboxStore();
  const draft = propose({ html: "<p>Fridya?</p>" });
  if (typeof result === "string") expect(() => edit(draft, change)).toThrow(result);
  else expect(edit(draft, change).message.html).toBe(result.html);
});

test("the ledger keeps both texts through a rebuild, and one erasure takes both", async () => {
  const { store, propose, edit, approve, tick } = await inboxStore();
  const edited = edit(propose(), fix);
  rebuild(store.db);
  expect(requireDraft(store.db, edited.id, tick())).toMatchObject({
    content_hash: edited.content_hash,
    message: fix,
    edited: { by: "me", original: { body: letter.body } },
  });
  erase(store, { proposal: edited.id }, tick());
  expect(JSON.stringify(storyOf(store, edited.id))).not.toMatch(/Frid/);
  await expect(approve(edited)).rejects.toThrow("erased");
});
