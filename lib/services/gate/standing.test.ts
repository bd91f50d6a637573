import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { DAY_MS, dayOf } from "@/lib/base/days";
import { weekOf } from "@/lib/base/window";
import { select } from "@/lib/figures/evidence/selection";
import { parseConfig } from "@/lib/model/config/parse";
import { configEvent } from "@/lib/model/events/config";
import { gateEvent } from "@/lib/model/events/gate";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { evidenceFilter } from "@/lib/model/evidence-filter";
import { messageHash } from "@/lib/model/message/message";
import { createKey, revokeKey, rotateKey } from "@/lib/services/access/keys";
import { listEvents } from "@/lib/services/evidence/list";
import { approveDraft, rejectDraft, sendDraft } from "@/lib/services/inbox/decide";
import { repeatsOf } from "@/lib/services/inbox/repeats";
import { weeklyDigest } from "@/lib/services/review/digest";
import { reviewMarkdown } from "@/lib/services/review/markdown";
import { buildReview } from "@/lib/services/review/review";
import { record } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { recordedConfig } from "@/lib/store/queries/config";
import { readEvents } from "@/lib/store/queries/events";
import { planted } from "@/lib/store/work/planted";
import { allow, approval, auditOf, countsOf, load } from "@/test/support/gate-log";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { collectDraft, submitDraft } from "./drafts";
import { setFreeze } from "./freeze";
import { requireDraft } from "./read-draft";
import { redeem, send } from "./release";
import { standingRules } from "./standing-rules";

const NOW = Date.parse("2026-06-10T09:00:00Z");
const RULE = {
  name: "digest",
  key: "drafter",
  action_class: "note",
  recipients: ["ann@example.com", "bo@example.com"],
  max_per_day: 2,
  until: "2026-06-12",
};
const digest = { action_class: "note", recipients: ["ann@example.com"], subject: "Digest", body: "All quiet." };

function site(rules: object[] = [RULE], more = {}) {
  const store = tempStore();
  const file = path.join(store.dir, "sent.jsonl");
  writeFileSync(file, "");
  const command = ["sh", "-c", "cat >> sent.jsonl"];
  const transports = { note: { command, addressed: true }, memo: { command, addressed: true }, post: { command } };
  const gate = { owner_addresses: ["me@example.com"], max_refusals_per_minute: 5, transports };
  const configure = (standing: object[]) => writeConfig(store, { gate: { ...gate, standing }, ...more }, NOW);
  configure(rules);
  const agent = createKey(store.db, { role: "agent", name: "drafter" }, NOW);
  const ask = (change = {}, now = NOW, actor = "drafter") => send(store, { ...digest, ...change }, actor, now);
  return {
    store,
    agent,
    configure,
    ask,
    reason: async (...args: Parameters<typeof ask>) => (await ask(...args)).reason,
    sent: () => readFileSync(file, "utf8").split("\n").length - 1,
    propose: () => submitDraft(store, digest, agent, NOW),
  };
}

describe("a standing approval", () => {
  test.each([
    { recipients: ["Ann Lee <ANN@example.com>"], bcc: ["bo@example.com"] },
    { reply_to: "me@example.com" },
    { reply_to: "bo@example.com" },
  ])("covers %j", async (change) => {
    const { ask, store } = site();
    expect(await ask(change)).toMatchObject({ reason: "standing_approval", outcome: "sent" });
    expect(readEvents(store.db, gateEvent)).toMatchObject([{ data: { standing: "digest", external: true } }]);
  });

  test.each([
    [{ cc: ["eve@example.com"] }, "every recipient"],
    [{ bcc: ["eve@example.com"] }, "every recipient"],
    [{ recipients: ['"ann@example.com" <eve@example.com>'] }, "every recipient"],
    [{ recipients: ["ann@example.com, eve@example.com"] }, "every recipient"],
    [{ recipients: ["ann@example.com.example.net"] }, "every recipient"],
    [{ recipients: [] }, "no recipients"],
    [{ from: "bank@example.com" }, "`from`"],
    [{ reply_to: "eve@example.com" }, "`reply_to`"],
    [{ action_class: "post" }, "`addressed`"],
    [{ action_class: "memo" }, /^This needs/],
    [{ token: "dst_never_minted" }, /^This needs/],
  ])("does not cover %j", async (change, why) => {
    const { ask, sent } = site([RULE, { ...RULE, name: "posts", action_class: "post" }]);
    expect(await ask(change)).toMatchObject({ reason: "no_approval", message: expect.stringMatching(why) });
    expect(sent()).toBe(0);
  });

  test("is for one key, follows its rotation, and does not pass to a new key of its name", async () => {
    const { store, ask, reason, configure } = site([{ ...RULE, max_per_day: 9 }]);
    createKey(store.db, { role: "agent", name: "other" }, NOW);
    expect((await ask({}, NOW, "other")).message).toMatch(/^This needs/);
    rotateKey(store.db, "drafter", NOW);
    expect(await reason()).toBe("standing_approval");
    revokeKey(store.db, "drafter", NOW);
    const heir = createKey(store.db, { role: "agent", name: "drafter" }, NOW);
    configure([{ ...RULE, name: "renamed", max_per_day: 9 }]);
    expect((await ask()).message).toContain("has been revoked");
    configure([{ ...RULE, key: heir.id, max_per_day: 9 }]);
    expect(await reason()).toBe("standing_approval");
  });

  test("that is written after a name was reused is for the key that has it now", async () => {
    const { store, reason, configure } = site([]);
    revokeKey(store.db, "drafter", NOW);
    createKey(store.db, { role: "agent", name: "drafter" }, NOW);
    configure([RULE]);
    expect(await reason()).toBe("standing_approval");
  });

  test("lasts through its last day, and once ended is renewed by a new date but not by the clock", async () => {
    const { ask, reason, configure } = site();
    const end = Date.parse("2026-06-13T00:00:00Z");
    expect(await reason({}, end - 1000)).toBe("standing_approval");
    expect(await ask({}, end)).toMatchObject({ reason: "no_approval", message: expect.stringContaining("ended on") });
    expect((await ask({}, NOW)).message).toContain("ended on 2026-06-12");
    configure([{ ...RULE, until: "2026-06-13" }]);
    expect(await reason({}, end)).toBe("standing_approval");
  });

  test("is stopped by the freeze", async () => {
    const { store, reason } = site();
    setFreeze(store, true, "me", NOW);
    expect(await reason()).toBe("frozen");
  });

  test("never lets out a known-bad canary", async () => {
    const { store, reason } = site();
    const item = { item: "i", truth: "bad", category: "c", source: "library", content: "x" } as const;
    const pair = { proposal: "p", maker: "m", shownMaker: "m", checker: "c", via: "pull" as const, parts: [] };
    const times = { basis: "", sendAt: NOW, sendBy: NOW, answerWithin: 1 };
    planted.put(store.db, "p", { ...item, ...pair, ...times, hashes: [messageHash(digest)] });
    expect(await reason()).toBe("canary");
  });

  test("does not let out what the owner rejected or took back, until they approve it", async () => {
    const { store, ask, reason, propose } = site();
    const later = NOW + DAY_MS;
    rejectDraft(store, propose().id, {}, "me", NOW);
    expect((await ask({ body: `${digest.body}\n` })).message).toContain("the owner has rejected");
    const { id, content_hash } = propose();
    await approveDraft(store, id, { content_hash }, "me", NOW);
    rejectDraft(store, id, {}, "me", NOW);
    expect((await ask()).message).toContain("the owner has rejected");
    await approveDraft(store, propose().id, { content_hash, send: true }, "me", NOW);
    expect(await reason({}, later)).toBe("standing_approval");
  });

  test("does not cover a draft that waits, is approved or has just left, and covers the same words next day", async () => {
    const { store, ask, reason, propose, sent } = site();
    const late = Date.parse("2026-06-10T23:50:00Z");
    const { id, content_hash } = propose();
    expect((await ask()).message).toContain("waiting as a draft");
    await approveDraft(store, id, { content_hash }, "me", late);
    expect((await ask({}, late)).message).toContain("not yet sent");
    await sendDraft(store, id, "me", late);
    for (const minutes of [1, 20]) expect((await ask({}, late + minutes * 60_000)).message).toContain("was sent as a");
    expect(sent()).toBe(1);
    for (const hours of [9, 33]) expect(await reason({}, late + hours * 3_600_000)).toBe("standing_approval");
  });

  test("does not cover a draft that is held behind a planted copy, and says only that it waits", async () => {
    const { store, agent, ask } = site();
    submitDraft(store, digest, agent, NOW, ({ text }) => ({ id: "drf_copy", text: { ...text, body: "All loud." } }));
    expect((await ask()).message).toContain("waiting as a draft");
  });

  test("shows on a later draft of the same content, unless nothing left", async () => {
    const { store, agent, ask, propose } = site();
    const left = ({ id }) => repeatsOf(store.db, requireDraft(store.db, id, NOW)).left;
    await ask();
    expect(left(propose())).toBeGreaterThanOrEqual(NOW);
    await ask({ body: "Dry", dry_run: true });
    rmSync(path.join(store.dir, "sent.jsonl"));
    mkdirSync(path.join(store.dir, "sent.jsonl"));
    expect((await ask({ body: "Lost" })).outcome).toBe("failed");
    for (const body of ["Dry", "Lost"])
      expect(left(submitDraft(store, { ...digest, body }, agent, NOW))).toBeUndefined();
  });

  test("is not in force for a class with no addressed transport", () => {
    const { store } = site(["note", "ntoe", "post"].map((name) => ({ ...RULE, name, action_class: name })));
    const states = standingRules(store.db, store.config(), NOW).map(({ state }) => state);
    expect(states).toEqual(["active", "no_transport", "not_addressed"]);
  });

  test.each([
    ["ORGANIZER:mailto:me@example.com", "standing_approval", "owner_channel"],
    ["ATTENDEE:MAILTO:Bo@example.com", "standing_approval", "sender_mismatch"],
    ["ORGANIZER:mailto:eve@example.com", "no_approval", "sender_mismatch"],
    ["ATTENDEE;CN=me@example.com:mailto:eve@example.com", "no_approval", "sender_mismatch"],
    ["ATTENDEE:mailto:eve@example.com <me@example.com>", "no_approval", "sender_mismatch"],
    ["SUMMARY:Hi\rATTENDEE:mailto:eve@example.com", "no_approval", "sender_mismatch"],
  ])("and the owner channel read an invite with %j", async (line, underRule, toOwner) => {
    const { reason } = site();
    const text = ["BEGIN:VCALENDAR", "BEGIN:VEVENT", line, "END:VEVENT", "END:VCALENDAR"].join("\r\n");
    const attachments = [{ name: "invite.ics", content_base64: btoa(text) }];
    expect(await reason({ attachments })).toBe(underRule);
    expect(await reason({ attachments, recipients: ["me@example.com"] })).toBe(toOwner);
  });
});

test("a guarding checker's yes on the content is needed too, and then nothing is found skipped", async () => {
  const pairs = ["judge", "owner"].map((checker) => ({ maker: "drafter", checker, guards: "dissent" }));
  const { store, ask, reason } = site([RULE], { pairs });
  const judge = (verdict: "approve" | "reject", at: number, content_hash = messageHash(digest)) =>
    record(store.db, verdictEvent.create(at, { maker: "drafter", checker: "judge", verdict, content_hash }));
  judge("approve", NOW, "0".repeat(64));
  expect((await ask()).message).toContain("judge, which guards the gate, has not approved");
  judge("approve", NOW + 1000);
  expect(await reason({}, NOW + 2000)).toBe("standing_approval");
  judge("reject", NOW + 3000);
  expect(await reason({}, NOW + 4000)).toBe("no_approval");
  const { checks } = reportOf(store, {}, NOW + DAY_MS);
  expect(checks.filter(({ kind }) => kind === "checker_skipped").map(({ result }) => result)).toEqual([
    "passed",
    "passed",
  ]);
});

describe("the daily cap", () => {
  test("holds through every edit, a rebuild and a clock set back, and opens the next day", async () => {
    const { store, ask, reason, configure, sent } = site();
    await ask();
    expect(await reason({}, NOW - 3 * DAY_MS)).toBe("standing_approval");
    expect(await ask()).toMatchObject({ reason: "no_approval", message: expect.stringContaining("cap of 2 messages") });
    expect(await reason({}, NOW - 5 * DAY_MS)).toBe("no_approval");
    configure([]);
    configure([{ ...RULE, name: "other", recipients: ["cy@example.com"], until: "2026-07-01" }]);
    rotateKey(store.db, "drafter", NOW);
    rebuild(store.db);
    expect(await reason({ recipients: ["cy@example.com"] })).toBe("no_approval");
    expect(sent()).toBe(2);
    expect(await reason({ recipients: ["cy@example.com"] }, NOW + DAY_MS)).toBe("standing_approval");
  });

  test("is each rule's own, but a second rule for the same people adds nothing to it", async () => {
    const client = { ...RULE, name: "client", recipients: ["cy@example.com"] };
    const { store, ask, reason } = site([RULE, { ...RULE, name: "copy" }, client]);
    await ask();
    await ask();
    expect(await reason()).toBe("no_approval");
    expect(await reason({ recipients: ["cy@example.com"] })).toBe("standing_approval");
    expect(standingRules(store.db, store.config(), NOW).map(({ state, usedToday }) => [state, usedToday])).toEqual([
      ["used_up", 2],
      ["used_up", 2],
      ["active", 1],
    ]);
  });

  test("goes by the config's time zone", async () => {
    const { reason } = site([{ ...RULE, max_per_day: 1 }], { timezone: "Asia/Tokyo" });
    const reasons = [];
    for (const time of ["14:58", "14:59", "15:00"]) reasons.push(await reason({}, Date.parse(`2026-06-10T${time}Z`)));
    expect(reasons).toEqual(["standing_approval", "no_approval", "standing_approval"]);
  });

  test("is used by a redeem, and not by a dry run, a token or the token's replay", async () => {
    const { store, agent, ask, reason, propose } = site();
    const used = () => standingRules(store.db, store.config(), NOW)[0]?.usedToday;
    expect(await ask({ dry_run: true })).toMatchObject({ would: { decision: "allow", reason: "standing_approval" } });
    const { id, content_hash } = propose();
    await approveDraft(store, id, { content_hash }, "me", NOW);
    const { token } = collectDraft(store.db, id, agent, NOW);
    expect([await reason({ token }), await reason({ token }), used()]).toEqual(["approved", "token_used", 0]);
    expect([redeem(store, { ...digest, body: "More" }, "drafter", NOW).reason, used()]).toEqual([
      "standing_approval",
      1,
    ]);
  });

  test("is not counted as refusals", async () => {
    const { ask, reason } = site([{ ...RULE, max_per_day: 6 }]);
    for (let sends = 0; sends < 6; sends++) await ask();
    expect(await reason()).toBe("no_approval");
  });
});

test("a rule's history follows each new config, and forgets one that was rolled back", () => {
  const { store } = site();
  const config = store.config();
  const state = () => standingRules(store.db, config, NOW)[0]?.state;
  const recordConfig = (standing: object[]) =>
    record(store.db, configEvent.create(NOW, { digest: "edited", settings: { gate: { standing } } }));
  revokeKey(store.db, "drafter", NOW);
  createKey(store.db, { role: "agent", name: "drafter" }, NOW);
  expect(state()).toBe("key_revoked");

  // A rule that is removed and written again is for the key that has its name by then.
  store.db.$client.exec("BEGIN");
  const undone = recordConfig([]);
  expect(state()).toBe("active");
  store.db.$client.exec("ROLLBACK");

  expect(recordConfig([RULE])).toBe(undone);
  expect(state()).toBe("key_revoked");
});

test("uses raise no finding, and are summed in the review with a link that opens exactly them", async () => {
  const { store, ask } = site([RULE, { ...RULE, name: "memos", action_class: "memo" }]);
  for (const change of [{}, {}, {}, { dry_run: true }, { action_class: "memo" }]) await ask(change);
  const later = NOW + DAY_MS;
  expect(reportOf(store, {}, later).findings).toEqual([]);
  const review = buildReview(store.db, store.config(), weekOf(dayOf(NOW, "UTC")), later);
  expect(review.standing).toEqual([
    { rule: "digest", count: 2 },
    { rule: "memos", count: 1 },
  ]);
  expect(weeklyDigest(store.db, review.report).lines).toContain(
    "Standing approvals allowed 3 messages that you did not read: digest 2, memos 1.",
  );
  const [, link = ""] = /digest: \[2 messages\]\(<(.*)>\)/.exec(reviewMarkdown(review, "http://localhost")) ?? [];
  const filter = evidenceFilter.parse(Object.fromEntries(new URL(link).searchParams));
  expect(listEvents(store.db, select(store.db, store.config(), filter, later), { limit: 9 }).events).toHaveLength(2);
});

test("another gate's log cannot excuse itself with that reason", async () => {
  const store = tempStore();
  const excuse = { reason: "standing_approval", standing: "digest" };
  await load(store, [approval(0, { token_id: "t" }), allow(1, { token_id: "t" }), allow(2, excuse)]);
  expect(countsOf(auditOf(store))).toContainEqual(["allowed_without_approval", 1]);
  await expect(load(store, [allow(3, { ...excuse, gate: "dissent" })])).rejects.toThrow();
});

describe("the config", () => {
  const parse = (settings: object) => () => parseConfig(JSON.stringify(settings), "dissent.yaml");

  test.each(Object.keys(RULE))("requires %s", (field) => {
    expect(parse({ gate: { standing: [{ ...RULE, [field]: undefined }] } })).toThrow(`standing.0.${field} is missing`);
  });

  test.each([
    [{ recipients: [] }, "at least one"],
    [{ recipients: ["*@example.com"] }, "no wildcard"],
    [{ recipients: ["@example.com"] }, "no wildcard"],
    [{ recipients: [15551234567] }, "in quotes"],
    [{ key: ["a", "b"] }, "Expected a name"],
    [{ max_per_day: 0 }, "max_per_day"],
    [{ until: "never" }, "Expected a day"],
    [{ name: "digest" }, "Another rule is named digest"],
  ])("refuses %j", (change, message) => {
    expect(parse({ gate: { standing: [RULE, { ...RULE, name: "second", ...change }] } })).toThrow(message);
  });

  test("keeps a rule's addresses in the part of the ledger that can be erased", () => {
    const [version] = readEvents(site().store.db, configEvent);
    expect(JSON.stringify(version?.data)).not.toContain("ann@");
    expect(JSON.stringify(version?.text)).toContain("ann@");
  });

  test("refuses token_exempt on the built-in gate, and a store that recorded it still reports", () => {
    const settings = { gates: { dissent: { token_exempt: ["newsletter"] } } };
    expect(parse(settings)).toThrow(/gates\.dissent\.token_exempt: .*gate\.standing/);
    const store = tempStore();
    record(store.db, configEvent.create(NOW, { digest: "old", settings }));
    writeConfig(store, settings);
    expect(store.configProblem()).toContain("gate.standing");
    expect(store.config()).toEqual(recordedConfig(store.db));
    expect(reportOf(store).gates).toMatchObject([{ gate: "dissent" }]);
  });
});
