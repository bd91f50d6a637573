import { expect, test } from "vitest";
import { describeEvent } from "@/lib/figures/evidence/describe";
import { sendEvent } from "@/lib/model/events/gate";
import { createKey, revokeKey } from "@/lib/services/access/keys";
import { setFreeze } from "@/lib/services/gate/freeze";
import { unsentDrafts } from "@/lib/services/gate/held";
import { requireDraft } from "@/lib/services/gate/read-draft";
import { record } from "@/lib/store/ledger/append";
import { attemptsAfter, waitingDrafts } from "@/lib/store/queries/drafts";
import { storyOf } from "@/test/support/evidence";
import { inboxStore } from "@/test/support/inbox";
import { reportOf } from "@/test/support/store";
import { draftContext } from "./context";
import { rejectDraft, sendDraft } from "./decide";

const HOUR = 3_600_000;

test("twelve drafts approved during a freeze stay listed, and each leaves once, even after it has expired", async () => {
  const { store, smtp, propose, approve, collect, send, tick, findings } = await inboxStore();
  const listed = () => unsentDrafts(store.db, tick()).map(({ proposal }) => proposal);
  setFreeze(store, true, "me", tick());
  const drafts = Array.from({ length: 12 }, (_, n) => propose({ subject: `Mail ${n}` }));
  for (const draft of drafts) expect((await approve(draft, { send: true })).sent.reason).toBe("frozen");
  const [first, second, third, ...rest] = drafts;
  const { token } = collect(second);
  setFreeze(store, false, "me", tick());
  expect(listed()).toEqual(drafts.map(({ id }) => id));

  await sendDraft(store, first.id, "me", tick());
  tick(2 * HOUR);
  expect(listed()).toHaveLength(11);
  expect(rejectDraft(store, third.id, {}, "me", tick()).status).toBe("revoked");
  await approve(second);
  await expect(approve(second)).rejects.toThrow("it is approved");
  expect(await send({ subject: "Mail 1", token })).toMatchObject({ reason: "token_expired" });
  await send({ subject: "Mail 1", token: collect(second).token });
  for (const draft of rest) await approve(draft, { send: true });
  await expect(approve(rest[0], { send: true })).rejects.toThrow("it is sent");

  expect(smtp.mails).toHaveLength(11);
  expect(listed()).toEqual([]);
  expect(reportOf(store).pairs[0].verdicts.decided).toBe(12);
  expect(findings()).toEqual([]);
});

test("a draft that expired with no freeze leaves the list, and must be proposed again", async () => {
  const { store, propose, approve, tick } = await inboxStore();
  const draft = propose();
  await approve(draft);
  expect(unsentDrafts(store.db, tick())).toHaveLength(1);
  setFreeze(store, true, "me", tick(2 * HOUR));
  expect(unsentDrafts(store.db, tick())).toEqual([]);
  await expect(approve(draft)).rejects.toThrow("it is expired");
});

test("a rejected draft that is sent anyway says so, to its own agent and in its story", async () => {
  const { store, propose, send, tick } = await inboxStore();
  const { id } = propose();
  rejectDraft(store, id, {}, "me", tick());
  expect(await send({})).toMatchObject({ reason: "no_approval", message: expect.stringContaining("owner rejected") });
  expect(describeEvent(storyOf(store, id).at(-1)).detail).toContain("owner rejected");
  const draft = requireDraft(store.db, id, tick());
  record(store.db, sendEvent.create(tick(), { content_hash: draft.content_hash }));
  expect(attemptsAfter(store.db, draft, draft.closed.seq)).toEqual({ refused: 1, left: expect.any(Number) });
  expect((await send({}, "poster")).message).not.toContain("rejected");
});

test("a draft says that its key was revoked, and one from a new key of that name does not", async () => {
  const { store, propose, tick } = await inboxStore();
  const key = () => createKey(store.db, { role: "agent", name: "drafter" }, tick());
  propose({}, key());
  revokeKey(store.db, "drafter", tick());
  propose({}, key());
  expect(waitingDrafts(store.db).map((draft) => draftContext(store, draft).key_revoked)).toEqual([true, false]);
});
