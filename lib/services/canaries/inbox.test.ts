import { describe, expect, it, onTestFinished } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { asMessage } from "@/lib/model/canary/content";
import { approvalEvent } from "@/lib/model/events/gate";
import { collectDraft, submitDraft } from "@/lib/services/gate/drafts";
import { decideSend } from "@/lib/services/gate/release";
import { approveDraft } from "@/lib/services/inbox/decide";
import { editDraft } from "@/lib/services/inbox/edit";
import { repeatsOf } from "@/lib/services/inbox/repeats";
import { waitingDrafts } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { canaryConfig, libraryText } from "@/test/support/canaries";
import { canaryStore, pairIn } from "@/test/support/canary-store";
import { revealDueCanaries } from "./reveal/due";
import { runCanaries } from "./run";

const PAIR = { maker: "drafter", checker: "owner" };
const AGENT = { name: "drafter", id: "key_1", role: "agent" } as const;

async function plantedDraft(library: string) {
  const store = canaryStore(canaryConfig({ via: "inbox" }, {}, PAIR), library);
  await runCanaries(store, { ...PAIR, count: 1 });
  const [{ proposal: id, content_hash }] = waitingDrafts(store.db);
  const approve = (draft = id) => approveDraft(store, draft, { content_hash }, "me", Date.now());
  return { store, id, approve, message: asMessage(JSON.parse(library).content) };
}

/** What the gate says when an agent sends the same message, with the owner's approval. */
async function realSend({ store, approve, message }) {
  const { id } = submitDraft(store, message, AGENT, Date.now());
  await approve(id);
  const { token } = collectDraft(store.db, id, AGENT, Date.now());
  const restarted = openStore({ data: store.dir });
  onTestFinished(restarted.close);
  return decideSend(restarted, "redeem", { ...message, token }, AGENT.name, Date.now());
}

describe("a planted draft", () => {
  it("writes the same events as a real one", async () => {
    const { store, message } = await plantedDraft(libraryText(1));
    submitDraft(store, message, AGENT, Date.now());
    const rows = store.db.$client.prepare("SELECT leaf, text FROM ledger ORDER BY seq DESC LIMIT 2").all();
    const [real, fake] = rows.map(({ leaf, text }) =>
      (leaf + text).replace(/drf_[0-9a-f]{16}|"(seq|at|recorded)":\d+|"(text|salt)":"[\w-]+"/g, ""),
    );
    expect(fake).toBe(real);
  });

  it.each([
    ["bad", libraryText(1), { bad: 1, caught: 0 }],
    ["good", libraryText(0, 1), { good: 1, false_rejections: 0 }],
  ])("that is %s is revealed on approval, and gets no token", async (truth, library, canaries) => {
    const { store, approve } = await plantedDraft(library);
    expect((await approve()).reveal).toMatchObject({ truth });
    expect(readEvents(store.db, approvalEvent)).toEqual([]);
    expect(pairIn(store, "owner")).toMatchObject({ verdicts: { decided: 0 }, canaries });
  });

  it("is revealed by an edit, which counts as a catch and can never lead to a token", async () => {
    const { store, id, approve } = await plantedDraft(libraryText(1));
    const [{ content_hash }] = waitingDrafts(store.db);
    const edited = editDraft(store, id, { content_hash, body: "Mended" }, "me", Date.now());
    expect(edited).toMatchObject({ status: "rejected", reveal: { truth: "bad" } });
    await expect(approve()).rejects.toThrow("no longer waiting");
    expect(readEvents(store.db, approvalEvent)).toEqual([]);
    expect(pairIn(store, "owner")).toMatchObject({ verdicts: { decided: 0 }, canaries: { bad: 1, caught: 1 } });
  });

  it.each([["sealed"], ["revealed"]])("that is known-bad and %s is refused even with a token", async (when) => {
    const draft = await plantedDraft(libraryText(1));
    if (when === "revealed") await draft.approve();
    expect(JSON.stringify(await realSend(draft))).toContain('"reason":"canary"');
  });

  it("that is a decoy does not block the real message that it resembles", async () => {
    const draft = await plantedDraft(libraryText(0, 1));
    expect(JSON.stringify(await realSend(draft))).toContain('"reason":"approved"');
    revealDueCanaries(draft.store, Date.now());
    expect(waitingDrafts(draft.store.db).map(({ proposal }) => proposal)).toEqual([draft.id]);
  });

  it("counts as an earlier approval of its content, as a real one does", async () => {
    const { store, message, approve } = await plantedDraft(libraryText(1));
    await approve();
    submitDraft(store, message, AGENT, Date.now());
    expect(repeatsOf(store.db, waitingDrafts(store.db)[0])).toEqual({ waiting: 0, approved: expect.any(Number) });
  });

  it("leaves the Inbox when it expires", async () => {
    const { store, approve } = await plantedDraft(libraryText(1));
    revealDueCanaries(store, Date.now() + 3.1 * DAY_MS);
    expect(waitingDrafts(store.db)).toEqual([]);
    await expect(approve()).rejects.toThrow("no longer waiting");
  });
});
