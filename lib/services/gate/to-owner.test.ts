import { expect, test } from "vitest";
import { rejectDraft, sendDraft } from "@/lib/services/inbox/decide";
import { inboxStore, letter } from "@/test/support/inbox";
import { setFreeze } from "./freeze";
import { unsentDrafts } from "./held";
import { sendOwnDraft, withdrawDraft } from "./own-drafts";
import { redeem } from "./release";

const toOwner = { recipients: ["me@example.com"] };
const agent = { name: "drafter", id: "key_1", role: "agent" } as const;

test.each(["approve", "owner", "agent", "token"])("a draft to the owner leaves once, by %s", async (door) => {
  const { store, smtp, tick, propose, approve, collect, send, findings } = await inboxStore();
  setFreeze(store, true, "me", tick());
  const draft = propose(toOwner);
  await approve(draft, { send: door === "approve" });
  const { token } = collect(draft);
  if (door === "owner") await sendDraft(store, draft.id, "me", tick());
  if (door === "agent") await sendOwnDraft(store, draft.id, agent, tick());
  if (door === "token") await send({ ...toOwner, token });

  expect(collect(draft).status).toBe("sent");
  expect(unsentDrafts(store.db, tick())).toEqual([]);
  expect((await sendDraft(store, draft.id, "me", tick())).sent?.reason).toBe("token_used");
  await expect(sendOwnDraft(store, draft.id, agent, tick())).rejects.toThrow("is sent");
  expect(() => withdrawDraft(store.db, draft.id, agent, tick())).toThrow("it is sent");
  if (token) {
    expect((await send({ ...toOwner, token })).reason).toBe("token_used");
    expect(redeem(store, { ...letter, ...toOwner, token }, "drafter", tick()).reason).toBe("token_used");
  }
  expect(smtp.mails).toHaveLength(1);
  expect(findings()).toEqual([]);
});

test("a draft to the owner that waits or was revoked is not sent", async () => {
  const { store, smtp, tick, propose, approve } = await inboxStore();
  const draft = propose(toOwner);
  expect((await sendDraft(store, draft.id, "me", tick())).sent?.reason).toBe("no_approval");
  await approve(draft);
  rejectDraft(store, draft.id, {}, "me", tick());
  expect((await sendDraft(store, draft.id, "me", tick())).sent?.reason).toBe("token_revoked");
  expect(smtp.mails).toHaveLength(0);
});

test("a message to the owner leaves another draft's token unspent", async () => {
  const { propose, approve, collect, send } = await inboxStore();
  const draft = propose();
  await approve(draft);
  expect((await send({ ...toOwner, token: collect(draft).token })).outcome).toBe("sent");
  expect(collect(draft).status).toBe("approved");
});
