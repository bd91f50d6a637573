import { expect, test } from "vitest";
import { checkOutput } from "@/lib/entry/cli/text/check";
import { messageHash } from "@/lib/model/message/message";
import { createKey } from "@/lib/services/access/keys";
import { runCheck } from "@/lib/services/alerts/check";
import { draftRequest } from "@/lib/services/gate/api";
import { requireDraft } from "@/lib/services/gate/read-draft";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { retractImport } from "@/lib/services/ingest/retract";
import { verifyStore } from "@/lib/services/proof/verify-store";
import { weeklyDigest } from "@/lib/services/review/digest";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { storyOf } from "@/test/support/evidence";
import { load, refuse } from "@/test/support/gate-log";
import { inboxStore, letter } from "@/test/support/inbox";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { draftContext } from "./context";

const GUARD = "pairs: [{ maker: drafter, checker: judge, guards: dissent }]";
const OTHER = messageHash({ ...letter, recipients: ["eve@example.com"] });

test.each([
  ["judge", true],
  ["propose", true],
  ["judge", false],
  ["propose", false],
])("%s first, and the owner sends: %s. It is one story, with no finding", async (first, ownerSends) => {
  const { store, smtp, propose, judge, approve, collect, send, findings } = await inboxStore(GUARD);
  if (first === "judge") judge("approve");
  const draft = propose({ proposal: "p1" });
  if (first === "propose") judge("approve");
  expect(draft.content_hash).toBe(messageHash(letter));
  await approve(draft, { send: ownerSends });
  if (!ownerSends) await send({ token: collect(draft).token });
  await send({ recipients: ["me@example.com"] });

  expect(smtp.mails).toHaveLength(2);
  expect(findings()).toEqual([]);
  const story = storyOf(store, "p1");
  expect(
    story
      .map(({ type }) => type)
      .sort()
      .join(" "),
  ).toBe("approval delivery draft draft_closed gate verdict verdict");
  expect(storyOf(store, draft.id)).toEqual(story);
});

test.each([
  ["no verdict", [], "has not approved"],
  ["a no", [["reject"]], "turned this message down"],
  ["a crash", [["error"]], "has not reached a decision"],
  ["a yes and then a no", [["approve"], ["reject"]], "turned"],
  [
    "a yes and then a no that names only the proposal",
    [["approve"], ["reject", { content_hash: undefined }]],
    "turned",
  ],
  ["a yes on the same proposal with other content", [["approve", { content_hash: OTHER }]], "has not approved"],
  ["a yes that read other content", [["approve", { reviewed_hash: OTHER }]], "has not approved"],
  ["a yes that names no content", [["approve", { content_hash: undefined }]], "has not approved"],
  ["another checker's yes", [["approve", { checker: "drafter" }]], "has not approved"],
  ["a yes for another maker", [["approve", { maker: "poster" }]], "has not approved"],
])("%s is no yes", async (_, verdicts, why) => {
  const { propose, judge, approve, collect } = await inboxStore(GUARD);
  const draft = propose({ proposal: "p1" });
  for (const [verdict, data] of verdicts) judge(verdict, data);
  await expect(approve(draft)).rejects.toMatchObject({ status: 409, message: expect.stringContaining(why) });
  expect(collect(draft).status).toBe("pending");
});

test("a yes on the content counts under any id, after a no, and beside a no to an earlier version", async () => {
  const { propose, judge, approve } = await inboxStore(GUARD);
  judge("reject");
  judge("approve", { proposal: "p2" });
  judge("reject", { content_hash: OTHER });
  expect(await approve(propose({ proposal: "p1" }))).toMatchObject({ status: "approved" });
});

test("a yes that is held or retracted is no yes", async () => {
  const { store, propose, approve, tick } = await inboxStore(GUARD);
  const draft = propose();
  const post = (key, id, fields) => {
    createKey(store.db, { role: "writer", name: key }, tick());
    const row = {
      at: new Date(tick()).toISOString(),
      maker: "drafter",
      checker: "judge",
      verdict: "approve",
      id,
      ...fields,
    };
    return ingestRows(store, [row], { via: "request", key, source: "app", now: tick() });
  };
  const first = await post("first", "a", { content_hash: draft.content_hash });
  expect(await post("second", "b", { content_hash: draft.content_hash })).toMatchObject({ held: 1 });
  expect(draftContext(store, requireDraft(store.db, draft.id, tick())).guards).toMatchObject([{ ruling: "approved" }]);
  retractImport(store.db, { import: first.import, reason: "Wrong log" }, tick());
  await expect(approve(draft)).rejects.toThrow("has not approved");
});

test("a yes with only `content` counts if that is the JSON which is hashed, and not if it is the body", async () => {
  const { store, propose, approve, tick } = await inboxStore(GUARD);
  const draft = propose({ proposal: "p1" });
  const yes = (content) => {
    const row = {
      at: new Date(tick()).toISOString(),
      maker: "drafter",
      checker: "judge",
      verdict: "approve",
      proposal: "p1",
      content,
    };
    return ingestRows(store, [row], { via: "request", source: "app", now: tick() });
  };
  await yes(letter.body);
  await expect(approve(draft)).rejects.toThrow("has not approved");
  await yes('{"body": "Fridya?", "subject": "Lunch", "to": ["ann@example.com"]}');
  expect(await approve(draft)).toMatchObject({ status: "approved" });
});

test("a yes that is dated ahead does not outlast a later no", async () => {
  const { propose, judge, approve } = await inboxStore(GUARD);
  judge("approve", {}, undefined, Date.now() + 3_600_000);
  judge("reject");
  await expect(approve(propose())).rejects.toThrow("turned");
});

test.each(["reject", "error", undefined])(
  "an override of %s is in the ledger, and is shown as one",
  async (verdict) => {
    const { store, propose, judge, approve, findings } = await inboxStore(GUARD);
    const draft = propose({ proposal: "p1" });
    if (verdict) judge(verdict);
    for (const override of [true, ""]) await expect(approve(draft, { override })).rejects.toThrow("needs a reason");
    expect(await approve(draft, { override: "I rang Ann", send: true })).toMatchObject({ status: "sent" });
    expect(storyOf(store, "p1").filter(({ type }) => type === "override")).toMatchObject([
      { data: { checkers: ["judge"], by: "me" }, text: { reason: "I rang Ann" } },
    ]);
    expect(findings()).toEqual(["rejection_overridden"]);
  },
);

test("an override that was not needed is not recorded", async () => {
  const { propose, judge, approve, findings } = await inboxStore(GUARD);
  judge("approve");
  await approve(propose(), { override: true, reason: "In a hurry", send: true });
  expect(findings()).toEqual([]);
});

test("an edit is new content, which needs a yes of its own", async () => {
  const { store, propose, judge, edit, approve, findings } = await inboxStore(GUARD);
  judge("approve", { content_hash: OTHER });
  judge("reject", { content_hash: undefined }, "Too short");
  judge("approve", {}, "Fine");
  const edited = edit(propose({ proposal: "p1" }), { body: "Friday?" });
  await expect(approve(edited)).rejects.toThrow("judge");
  judge("approve", { content_hash: edited.content_hash });
  expect(draftContext(store, requireDraft(store.db, edited.id, Date.now())).verdicts).toMatchObject([
    { about: "this" },
    { about: "original", reason: "Fine" },
    { about: "unnamed", reason: "Too short" },
    { about: "other" },
  ]);
  await approve(edited, { send: true });
  expect(findings()).toEqual([]);
});

test("a ledger with an edit and an override verifies, and gives the same findings when rebuilt", async () => {
  const { store, propose, judge, edit, approve, findings } = await inboxStore(GUARD);
  judge("approve");
  await approve(edit(propose({ proposal: "p1" }), { body: "Friday?" }), { override: "Only a typo", send: true });
  expect((await verifyStore(store, {}, Date.now())).problems).toEqual([]);
  rebuild(store.db);
  expect(findings()).toEqual(["rejection_overridden"]);
});

test("a no after the approval stops the send, until the owner overrides it", async () => {
  const { smtp, propose, judge, approve, collect, send, findings } = await inboxStore(GUARD);
  judge("approve");
  const draft = propose();
  await approve(draft);
  const { token } = collect(draft);
  judge("reject");
  expect(await send({ token })).toMatchObject({ reason: "checker_objected" });
  await expect(approve(draft)).rejects.toThrow("turned");
  await approve(draft, { override: "It misread the date" });
  expect(await send({ token })).toMatchObject({ reason: "token_expired" });
  await send({ token: collect(draft).token });
  expect(smtp.mails).toHaveLength(1);
  expect(findings()).toEqual(["rejection_overridden"]);
});

test("a panel that guards the gate needs its quorum, and another maker's drafts need nothing", async () => {
  const { propose, judge, approve, findings } = await inboxStore(
    "panels: { board: { seats: [a, b, c], needs: 2, guards: dissent } }",
  );
  const draft = propose({ proposal: "p1" });
  judge("approve", { checker: "a" });
  judge("reject", { checker: "b" });
  await expect(approve(draft)).rejects.toThrow("board has not reached a decision");
  judge("approve", { checker: "c" });
  await approve(draft, { send: true });
  await approve(propose({ body: "Hi" }, { name: "poster", id: "key_2" }), { send: true });
  expect(findings()).toEqual([]);
});

test("a draft that left before its pair was guarded is still a skipped checker", async () => {
  const { store, propose, judge, approve, findings } = await inboxStore();
  judge("approve", { content_hash: OTHER });
  await approve(propose({ proposal: "p1" }), { send: true });
  writeConfig(store, GUARD);
  expect(findings()).toEqual(["checker_skipped"]);
});

test("a draft's proposal is read as a verdict's is", () => {
  expect([" p1 ", 17, undefined].map((proposal) => draftRequest.parse({ ...letter, proposal }).proposal)).toEqual([
    "p1",
    "17",
    undefined,
  ]);
});

test.each([[[]], [["error"]], [["reject"]]])("an override after %j does not cover a later no", async (earlier) => {
  const { smtp, propose, judge, approve, collect, send } = await inboxStore(GUARD);
  const draft = propose();
  for (const verdict of earlier) judge(verdict);
  await approve(draft, { override: "In a hurry" });
  judge("reject");
  expect(await send({ token: collect(draft).token })).toMatchObject({ reason: "checker_objected" });
  expect(smtp.mails).toHaveLength(0);
  expect(await approve(draft, { override: "I have read it", send: true })).toMatchObject({ status: "sent" });
});

test("an override from a page that did not show a no is refused", async () => {
  const { store, propose, judge, approve, tick } = await inboxStore(GUARD);
  const draft = propose();
  const read = () => draftContext(store, requireDraft(store.db, draft.id, tick())).guards[0].objections;
  const stale = read();
  judge("reject");
  const override = (objections) => approve(draft, { override: "In a hurry", objections, send: true });
  await expect(override(stale)).rejects.toMatchObject({ status: 409, message: expect.stringContaining("has arrived") });
  expect(await override(read())).toMatchObject({ status: "sent" });
});

test.each(["disent", "Dissent", "dissnet", "dissennt", "desent", "dis-sent"])(
  "`guards: %s` closes the gate",
  async (name) => {
    const { store, smtp, propose, approve, collect, send } = await inboxStore();
    const draft = propose();
    await approve(draft);
    const { token } = collect(draft);
    writeConfig(store, GUARD.replace("dissent", name));
    expect(store.configProblem()).toContain(`pairs.0.guards: No gate is named "${name}"`);
    expect(await send({ token })).toMatchObject({ reason: "gate_error" });
    expect(smtp.mails).toHaveLength(0);
    writeConfig(store, `${GUARD.replace("dissent", name)}\ngates: { ${name}: {} }`);
    expect(store.configProblem()).toBeFalsy();
  },
);

test.each(["consent", "sent", "assent"])(
  "`guards: %s` is on the review, with no page, until that gate logs",
  async (gate) => {
    const store = tempStore(`panels: { board: { seats: [a, b], needs: 2, guards: ${gate} } }`);
    const report = reportOf(store);
    expect(report.findings).toMatchObject([{ kind: "unknown_gate", subject: gate, pages: false }]);
    expect(weeklyDigest(store.db, report).title).toContain("1 thing needs you");
    const checked = checkOutput(await runCheck(store, 0));
    expect(checked).toMatchObject({ attention: false, text: expect.stringContaining("Warning: Unknown gate") });
    await load(store, [refuse(0, { gate })]);
    expect(reportOf(store).findings).toEqual([]);
  },
);
