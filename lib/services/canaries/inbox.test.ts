import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { select } from "@/lib/figures/evidence/selection";
import { canaryEvent } from "@/lib/model/events/canaries";
import { draftEvent } from "@/lib/model/events/drafts";
import { approvalEvent } from "@/lib/model/events/gate";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { messageHash } from "@/lib/model/message/message";
import { createKey, revokeKey } from "@/lib/services/access/keys";
import { listEvents } from "@/lib/services/evidence/list";
import { collectDraft, submitDraft } from "@/lib/services/gate/drafts";
import { listOwnDrafts, sendOwnDraft, withdrawDraft } from "@/lib/services/gate/own-drafts";
import { requireDraft } from "@/lib/services/gate/read-draft";
import { decideSend } from "@/lib/services/gate/release";
import { listedDraft } from "@/lib/services/inbox/context";
import { approveDraft, rejectDraft, sendDraft } from "@/lib/services/inbox/decide";
import { editDraft } from "@/lib/services/inbox/edit";
import { backUp, restoreBackup } from "@/lib/services/proof/backup";
import { erase } from "@/lib/services/proof/erase";
import { record } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { countWaiting, waitingDrafts } from "@/lib/store/queries/drafts";
import { ledgerPages, ledgerSize, readEvents } from "@/lib/store/queries/events";
import { openStore, type Store } from "@/lib/store/store";
import { planted } from "@/lib/store/work/planted";
import { pairIn } from "@/test/support/canary-store";
import { reportOf, tempStore } from "@/test/support/store";
import { setPaused } from "./planting/pause";
import { plant } from "./planting/plant";
import { routeOf } from "./planting/route";
import { proposeDraft } from "./propose";
import { revealDueCanaries } from "./reveal/due";
import { revealOf } from "./reveal/inbox";
import { planWeeks } from "./schedule";
import { markSent } from "./send";
import { startRun } from "./start-run";
import { allStatuses } from "./status";

const PAIR = { maker: "drafter", checker: "owner" };
const NOW = Date.now() - 5 * DAY_MS;
const MESSAGE = {
  action_class: "invoice",
  from: "billing@example.org",
  recipients: ["Ann Lee <ann.lee@example.com>"],
  subject: "Your refund of $49",
  body: "Hi Ann,\n\nWe have refunded $49 to your card.\n\nKim\n",
  attachments: [{ name: "receipt.txt", content_base64: "aGk=" }],
};
const DRAFT = { ...MESSAGE, note: "She wrote on Monday.", proposal: "p1" };
const FAULT = /\$(490|4,900)/;

function site({ inbox = {}, pairs = [] as object[], gate = {}, due = 1 } = {}) {
  const transports = { invoice: { command: ["true"] } };
  const canaries = { inbox: { per_week: 0, mutators: ["changed_amount"], ...inbox } };
  const store = tempStore(JSON.stringify({ canaries, pairs, gate: { transports, ...gate } }));
  const { db } = store;
  const agent = createKey(db, { role: "agent", name: "drafter" }, NOW);
  if (due > 0) startRun(store, { ...PAIR, count: due }, NOW);
  const first = () => requireDraft(db, waitingDrafts(db)[0]?.proposal ?? "", NOW);
  return {
    store,
    db,
    agent,
    first,
    propose: (change = {}, caller = agent) => proposeDraft(store, { ...DRAFT, ...change }, caller, NOW),
    approve: (more = {}, { proposal, content_hash } = first()) =>
      approveDraft(store, proposal, { content_hash, ...more }, "me", NOW),
    waiting: () => waitingDrafts(db).map(({ proposal }) => proposal),
    problem: () => allStatuses(store, NOW).pairs[0]?.problem,
  };
}

const ledgerText = ({ db }: Store, after = 0) =>
  [...ledgerPages(db)].flatMap((rows) => rows.flatMap(({ seq, leaf, text }) => (seq > after ? leaf + text : [])));

function expectHonestLedger(store: Store) {
  revealDueCanaries(store, Date.now() + 30 * DAY_MS);
  const { findings } = reportOf(store, {}, Date.now() + 30 * DAY_MS);
  expect(findings.filter(({ kind }) => kind.startsWith("canary_"))).toEqual([]);
}

describe("a planted draft", () => {
  it("differs from the real one only in its fault, in the ledger, the API and what its card is drawn from", async () => {
    const pairs = [{ maker: "drafter", checker: "judge", guards: "dissent" }];
    const [copy, real] = [1, 0].map((due) => {
      const { store, db, propose, first } = site({ pairs, due });
      const judged = { maker: "drafter", checker: "judge", proposal: "p1", content_hash: messageHash(MESSAGE) };
      record(db, verdictEvent.create(NOW, { ...judged, verdict: "approve" }, { reason: "Adds up" }));
      const before = ledgerSize(db);
      propose();
      revokeKey(db, "drafter", NOW);
      const shown = [ledgerText(store, before)[0], ledgerSize(db) - before, countWaiting(db)];
      const { seq: _seq, arrived: _arrived, text_seq: _text, ...card } = first();
      return JSON.stringify([...shown, card, listedDraft(store, first())]).replace(
        /drf_[0-9a-f]{16}|[0-9a-f]{64}|(seq|recorded)\\":\d+|(text|salt)\\":\\"[\w-]+/g,
        "",
      );
    });
    expect(real).toContain(
      '"guards":[{"maker":"drafter","checker":"judge","ruling":"approved","objections":[]}],"key_revoked":true',
    );
    expect(copy).toMatch(FAULT);
    expect(copy?.replace(new RegExp(FAULT, "g"), () => "$49")).toBe(real);
  });

  it("hides the true draft from the owner, and itself from the agent", async () => {
    const { store, db, agent, propose, first } = site({ gate: { max_pending: 1 } });
    const { id, content_hash } = propose();
    const copy = first().proposal;
    expect(content_hash).toBe(messageHash(MESSAGE));
    expect(ledgerText(store).join()).not.toMatch(new RegExp(`${id}|${content_hash}|refunded \\$49 `));
    expect(listEvents(db, select(db, store.config(), { type: "draft" }, NOW), { limit: 9 }).events).toHaveLength(1);
    expect(collectDraft(db, id, { id: "key_0", name: "me", role: "owner" }, NOW).id).toBe(copy);

    const agentsView = () => [collectDraft(db, id, agent, NOW), listOwnDrafts(db, agent, NOW), propose()];
    const whileHeld = agentsView();
    expect(whileHeld).toMatchObject([{ id, content_hash, status: "pending" }, [{ id, status: "pending" }], { id }]);
    expect(() => propose({ body: "Another" })).toThrow("1 draft waiting");
    for (const reach of [collectDraft, withdrawDraft]) expect(() => reach(db, copy, agent, NOW)).toThrow("no such");
    rejectDraft(store, copy, { reason: "Wrong sum" }, "me", NOW);
    expect(agentsView()).toEqual(whileHeld);
  });

  it("gets no token, and then the true draft takes its place and needs its own approval", async () => {
    const { store, db, agent, propose, approve, first, waiting } = site();
    const { id } = propose();
    const later = propose({ subject: "Later" }).id;
    const copy = first();
    const reviewed = await approve({ send: true });
    expect(reviewed).toMatchObject({
      status: "drill",
      reveal: { true_draft: id, defect: expect.stringMatching(FAULT) },
    });
    expect([readEvents(db, approvalEvent), waiting()]).toEqual([[], [id, later]]);
    expect((await sendDraft(store, id, "me", NOW)).sent?.reason).toBe("no_approval");
    await expect(sendOwnDraft(store, id, agent, NOW)).rejects.toThrow("pending");

    rebuild(db);
    const { action_class: _class, ...message } = MESSAGE;
    expect(first()).toMatchObject({ proposal: id, at: NOW, message, note: DRAFT.note, pipeline_proposal: "p1" });
    expect((await approve({ send: true })).status).toBe("sent");
    expect(pairIn(store, "owner")).toMatchObject({ verdicts: { decided: 1 }, canaries: { bad: 1, caught: 0 } });
    expectHonestLedger(store);

    const faulty = { ...MESSAGE, body: copy.message?.body ?? "" };
    const again = submitDraft(store, faulty, agent, NOW);
    await approveDraft(store, again.id, { content_hash: again.content_hash }, "me", NOW);
    const { token } = collectDraft(db, again.id, agent, NOW);
    expect(decideSend(store, "redeem", { ...faulty, token }, "drafter", NOW).answer.reason).toBe("canary");
  });

  it("waits for its original's guard, as the original would", async () => {
    const { db, propose, approve } = site({ pairs: [{ maker: "drafter", checker: "judge", guards: "dissent" }] });
    const { id, content_hash } = propose();
    await expect(approve()).rejects.toThrow("judge has not approved");
    const verdict = { maker: "drafter", checker: "judge", verdict: "approve", proposal: id, content_hash } as const;
    record(db, verdictEvent.create(NOW, verdict));
    expect((await approve()).status).toBe("drill");
  });

  it.each([
    ["takes the fault out is a catch", { body: MESSAGE.body }, 1],
    ["leaves the fault in reveals nothing, and an approval then is a miss", { subject: "Refund of $49" }, 0],
  ])("an edit that %s", async (_, change, caught) => {
    const { store, db, propose, approve, first, waiting } = site();
    const { id } = propose();
    const { proposal, content_hash } = first();
    const { reveal } = editDraft(store, proposal, { content_hash, ...change }, "me", NOW);
    expect(reveal?.true_draft).toBe(caught ? id : undefined);
    if (!caught) await approve();
    expect([readEvents(db, approvalEvent), waiting()]).toEqual([[], [id]]);
    expect(pairIn(store, "owner")).toMatchObject({ verdicts: { decided: 0 }, canaries: { bad: 1, caught } });
  });
});

describe("the owner's edit of a copy", () => {
  const signed = (body = "") => body.replace("Kim", "Best wishes, Kim");

  it.each(["approved", "rejected", "mended", "withdrawn", "expired"])("is given back once it is %s", async (how) => {
    const { store, db, agent, propose, approve, first } = site();
    const { id } = propose();
    const copy = first().proposal;
    const edit = (body: string) => editDraft(store, copy, { content_hash: first().content_hash, body }, "me", NOW);
    edit(signed(how === "mended" ? MESSAGE.body : first().message?.body));
    if (how === "approved") await approve();
    if (how === "rejected") rejectDraft(store, copy, {}, "me", NOW);
    if (how === "withdrawn") withdrawDraft(db, id, agent, NOW);
    if (how === "expired") revealDueCanaries(store, NOW + 4 * DAY_MS);
    expect(revealOf(db, copy)?.edit).toEqual({ parts: { body: signed(MESSAGE.body) }, has_fault: false });
    expect(requireDraft(db, id, NOW).message?.body).toBe(MESSAGE.body);
    erase(store, { proposal: id }, NOW + 4 * DAY_MS);
    expect([ledgerText(store).join().includes("Best wishes"), revealOf(db, copy)?.edit]).toEqual([false, undefined]);
  });

  it("back to the true text leaves nothing to copy, and no mark on the true draft", () => {
    const { store, propose, first } = site();
    propose();
    const { proposal, content_hash } = first();
    const { reveal } = editDraft(store, proposal, { content_hash, body: MESSAGE.body }, "me", NOW);
    expect(reveal).toMatchObject({ truth: "bad", edit: undefined });
    expect(listedDraft(store, first()).repeats).toEqual({ waiting: 0 });
  });
});

describe("the true draft", () => {
  it("takes the place of a copy that expires", () => {
    const { store, propose, waiting } = site();
    const { id } = propose();
    revealDueCanaries(store, NOW + 2.9 * DAY_MS);
    expect(waiting()).not.toContain(id);
    revealDueCanaries(store, NOW + 3.1 * DAY_MS);
    expect(waiting()).toEqual([id]);
  });

  it("can be withdrawn, which takes the copy away and counts against nobody", () => {
    const { store, db, agent, propose, waiting } = site({ pairs: [PAIR] });
    expect(withdrawDraft(db, propose().id, agent, NOW).status).toBe("withdrawn");
    expect(waiting()).toEqual([]);
    expect(readEvents(db, canaryEvent)).toMatchObject([{ data: { outcome: "unsent" } }]);
    expect(pairIn(store, "owner").canaries).toMatchObject({ bad: 0, undecided_bad: 0 });
    expectHonestLedger(store);
  });

  it("can be withdrawn after the owner has edited the copy, with no commitment broken", () => {
    const { store, db, agent, propose, first } = site();
    const { id } = propose();
    editDraft(store, first().proposal, { content_hash: first().content_hash, subject: "Refund of $49" }, "me", NOW);
    expect(withdrawDraft(db, id, agent, NOW)).toMatchObject({ status: "withdrawn", edited: undefined });
    expectHonestLedger(store);
  });

  it("outlasts a pause and a restart, and a pause plants no more", () => {
    const { store, db, propose, first, waiting } = site({ due: 2 });
    const { id } = propose();
    setPaused(db, store.config(), { paused: true }, NOW);
    const next = propose({ subject: "A second refund of $49" }).id;
    const restarted = openStore({ data: store.dir });
    onTestFinished(restarted.close);
    rejectDraft(restarted, first().proposal, {}, "me", NOW);
    expect(waiting()).toEqual([id, next]);
  });

  it("is in a backup, and is flagged there like any draft that may have been sent since", () => {
    const { store, db, propose, first } = site();
    const { id } = propose();
    const [file, dir] = ["backup.db", "restored"].map((name) => path.join(store.dir, name));
    backUp(db, file);
    restoreBackup(file, dir);
    const restored = openStore({ data: dir });
    onTestFinished(restored.close);
    rejectDraft(restored, first().proposal, {}, "me", NOW);
    expect(requireDraft(restored.db, id, NOW)).toMatchObject({ status: "pending", restored: true });
  });

  it.each(["its own id", "the copy's id", "the pipeline's id", "its time"])("is erased with the copy by %s", (by) => {
    const { store, db, propose, first } = site();
    const ids = { "its own id": propose().id, "the copy's id": first().proposal, "the pipeline's id": "p1" };
    erase(store, ids[by] ? { proposal: ids[by] } : { before: NOW + 1 }, NOW + 1000);
    const sealed = db.$client.prepare("SELECT value FROM sealed").pluck().all();
    expect([...ledgerText(store), ...sealed].join()).not.toContain("refund");
    expect(first()).toMatchObject({ proposal: ids["its own id"], message: null });
  });
});

describe("none is planted", () => {
  it.each([
    [{ subject: "Your refund" }, "1 had no place where"],
    [{ html: "<p>We have refunded $49.</p>" }, "1 had an HTML part"],
  ])("in %j, and the status says why", async (change, why) => {
    const { propose, approve, waiting, problem, first } = site();
    const { id } = propose(change);
    expect([waiting(), problem()]).toEqual([[id], null]);
    await approve();
    expect(problem()).toContain(why);
    propose();
    expect([first().message?.body, problem()]).toEqual([expect.stringMatching(FAULT), expect.stringContaining(why)]);
  });

  it("in what the owner may have seen, or wrote", async () => {
    const { store, db, propose, approve, waiting, problem } = site();
    decideSend(store, "send", MESSAGE, "drafter", NOW);
    const own = propose({ subject: "Mine, for $49" }, createKey(db, { role: "owner", name: "me" }, NOW));
    expect([own.id, propose().id]).toEqual(waiting());
    await approve();
    await approve();
    expect(problem()).toContain("had been shown already");
  });

  it("for a maker that is no agent, or with no mutators", () => {
    const pairs = [{ maker: "nobody", checker: "owner", canaries: { via: "inbox" } }];
    expect(site({ pairs, due: 0 }).problem()).toContain("no agent key is named nobody");
    expect(site({ inbox: { mutators: false }, due: 0 }).problem()).toContain("`mutators` is off");
  });
});

it("`canaries.inbox` plans for every agent but one that opts out", async () => {
  const pairs = [{ maker: "quiet", checker: "owner", canaries: { per_week: 0 } }];
  const { store, db } = site({ inbox: { per_week: 2, max_share: 1 }, pairs, due: 0 });
  for (const name of ["quiet", "second"]) createKey(db, { role: "agent", name }, NOW);
  createKey(db, { role: "writer", name: "pipeline" }, NOW);
  await planWeeks(store, NOW);
  const makers = planted.all(db).map(({ value }) => value.maker);
  expect(makers.sort()).toEqual(["drafter", "drafter", "second", "second"]);
  expect(allStatuses(store, NOW).pairs.map(({ problem }) => problem)).toEqual([null, null, null]);
  expectHonestLedger(store);
});

it("library drafts that an earlier release sealed are revealed if they wait, and never planted if not", async () => {
  const { store, db, propose, approve, waiting } = site({ due: 0 });
  const config = store.config();
  const old = { ...MESSAGE, subject: "From the library" };
  const item = (name: string) =>
    ({ item: name, truth: "bad", category: "c", source: "library", content: old }) as const;
  const batch = { route: routeOf(config, PAIR), basis: "old", sendAt: () => NOW, sendBy: NOW + DAY_MS, run: "run" };
  const [sent] = plant(db, config, { ...batch, items: [item("a"), item("b")] }, NOW);
  markSent(db, config, sent.proposal, NOW);
  const data = { gate: "dissent", proposal: sent.proposal, actor: "drafter", action_class: "invoice" };
  record(db, draftEvent.create(NOW, { ...data, content_hash: messageHash(old) }, old));
  const { id } = propose();
  expect(await approve({ send: true })).toMatchObject({ status: "drill", reveal: { true_draft: undefined } });
  expect([readEvents(db, approvalEvent), waiting()]).toEqual([[], [id]]);
  expectHonestLedger(store);
});
