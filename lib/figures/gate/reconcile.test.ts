import { describe, expect, test } from "vitest";
import { contentHash } from "@/lib/model/message/content-hash";
import { markByHand } from "@/lib/services/gate/by-hand";
import { bytesInput } from "@/lib/services/ingest/input/input";
import { ingest } from "@/lib/services/ingest/load/ingest";
import { pick, seededRandom, shuffled } from "@/lib/stats/random";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { ledgerSize } from "@/lib/store/queries/events";
import { blindHookRows, GATE_STORY_SETTINGS, mailGateRows, OWNER_ADDRESS } from "@/seeds/demo/gate-stories";
import { allow, auditOf, countsOf, DAY, LOADED, load, minute, refuse, send } from "@/test/support/gate-log";
import { tempStore, writeConfig } from "@/test/support/store";

const statesOf = (store, window = {}) => auditOf(store, window).reconciliation.sends.map(({ state }) => state);
const bypassCheck = (store) => auditOf(store).checks.find(({ kind }) => kind === "bypass");
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** Makes the gate's log cover the days around a test's rows. */
const COVER = [refuse(-3 * DAY), refuse(100 * DAY)];
const ENVELOPE = { recipients: ["Buyer <BUYER@example.org>"], subject: "Offer" };

test.each([
  [
    "by message id, in either spelling",
    [allow(0, { message_id: "<m@x>" }), send(DAY, { message_id: "m@x" })],
    ["matched"],
  ],
  [
    "by hash where the ids differ",
    [allow(0, { message_id: "a", content_hash: "h" }), send(1, { message_id: "b", content_hash: "h" })],
    ["matched"],
  ],
  ["not after 24 hours", [allow(0, { content_hash: "h" }), send(DAY + 1, { content_hash: "h" })], ["unmatched"]],
  ["not a dry run", [allow(0, { content_hash: "h", dry_run: true }), send(0, { content_hash: "h" })], ["unmatched"]],
  ["not a refusal", [refuse(0, { content_hash: "h" }), send(0, { content_hash: "h" })], ["unmatched"]],
  [
    "once, and the nearer of two",
    [allow(0, { content_hash: "h" }), send(-300, { content_hash: "h" }), send(1, { content_hash: "h" })],
    ["unmatched", "matched"],
  ],
  [
    "an id before another send's hash",
    [allow(0, { message_id: "m", content_hash: "h" }), send(1, { content_hash: "h" }), send(600, { message_id: "m" })],
    ["unmatched", "matched"],
  ],
  [
    "probably, by envelope",
    [allow(0, { content_hash: "h", ...ENVELOPE }), send(10, { content_hash: "signed" })],
    ["probable"],
  ],
  [
    "not by envelope after ten minutes",
    [allow(0, { content_hash: "h", ...ENVELOPE }), send(11, { content_hash: "signed" })],
    ["unmatched"],
  ],
  [
    "nothing outside the log's days",
    [send(-4 * DAY, { message_id: "a" }), send(101 * DAY, { message_id: "b" })],
    ["not_reconciled", "not_reconciled"],
  ],
])("a send matches %s", async (_name, rows, expected) => {
  const store = tempStore();
  await load(store, [...COVER, ...rows]);
  expect(statesOf(store)).toEqual(expected);
});

test("a decision spent on the day before a window is not spent again inside it", async () => {
  const store = tempStore();
  await load(store, [
    ...COVER,
    allow(0, { content_hash: "h" }),
    send(0, { content_hash: "h" }),
    send(DAY, { content_hash: "h" }),
  ]);
  expect(statesOf(store, { from: "2026-06-02", to: "2026-06-02" })).toEqual(["unmatched"]);
});

describe("where the two logs do not agree", () => {
  const weekly = times(12, (week) => send(7 * DAY * week, { message_id: `m${week}` }));

  test("it cannot reconcile, and accuses nothing", async () => {
    const store = tempStore();
    await load(store, [...weekly, ...times(12, (week) => allow(7 * DAY * week, { content_hash: `md5-${week}` }))]);
    expect(auditOf(store).findings).toEqual([]);
    expect(bypassCheck(store)).toMatchObject({
      result: "not_checkable",
      missing: expect.stringContaining("cannot reconcile: 0 of its 12 allows"),
    });
  });

  test("a gate that logs no ids or hashes is not checkable", async () => {
    const store = tempStore();
    await load(store, [...weekly, allow(0), allow(77 * DAY)]);
    expect(bypassCheck(store)).toMatchObject({ result: "not_checkable", missing: "message_id or content_hash" });
  });

  test("a gate's posts, and another gate, do not stop its mail from being reconciled", async () => {
    const store = tempStore();
    const posts = (gate) =>
      times(50, (day) => allow(day * DAY, { gate, action_class: "post", content_hash: `p${day}` }));
    const mail = [allow(5, { message_id: "ok" }), send(5, { message_id: "ok" })];
    await load(store, [...COVER, ...weekly, ...posts("mail-gate"), ...posts("chat-gate"), ...mail]);
    expect(auditOf(store).findings).toMatchObject([{ subject: "mail-gate", group: expect.any(String), count: 12 }]);
  });

  test("mail on days that the gate's log lacks keeps the check from passing", async () => {
    const store = tempStore("gate: { owner_addresses: me@example.com }");
    const toOwner = send(9 * DAY, { message_id: "mine", recipients: ["me@example.com"] });
    await load(store, [allow(0, { message_id: "ok" }), send(0, { message_id: "ok" }), toOwner]);
    expect(bypassCheck(store).result).toBe("passed");
    await load(
      store,
      [-2, 1, 2, 6].map((day) => send(day * DAY, { message_id: `m${day}` })),
    );
    expect(bypassCheck(store)).toMatchObject({
      result: "not_checkable",
      missing: expect.stringMatching(/^events for 30 May 2026 and 2 .*7 Jun 2026, when 4 messages left/),
    });
  });

  test("sends with no gate at all are not checkable", async () => {
    const store = tempStore();
    await load(store, weekly);
    expect(bypassCheck(store)).toMatchObject({ result: "not_checkable", missing: "gate events" });
  });
});

describe("setting mail aside", () => {
  const RULES =
    "gate: { owner_addresses: [Me@example.com] }\nreconcile: { by_hand: { header: X-Mailer, contains: apple } }";
  const rows = [
    ...COVER,
    send(0, { message_id: "a", recipients: ["Me <me@example.com>"] }),
    send(1, { message_id: "b", recipients: ["me@example.com", "buyer@example.org"] }),
    send(2, { message_id: "c", recipients: ["buyer@example.org <me@example.com>"] }),
    send(3, { message_id: "d", recipients: undefined }),
    send(4, { message_id: "e", headers: { "x-mailer": "Apple Mail" } }),
  ];
  const setAside = ["to_owner", "unmatched", "unmatched", "unmatched", "by_hand"];

  test("rules apply whether they come before the mail or after, and can be withdrawn", async () => {
    const before = tempStore(RULES);
    await load(before, rows);
    expect(statesOf(before)).toEqual(setAside);

    const after = tempStore();
    await load(after, rows);
    writeConfig(after, RULES);
    expect(statesOf(after)).toEqual(setAside);
    expect(await load(after, rows)).toMatchObject({ accepted: 0 });
    rebuild(after.db);
    expect(statesOf(after)).toEqual(setAside);
    writeConfig(after, {});
    expect(statesOf(after)).toEqual(Array(5).fill("unmatched"));
  });

  test("no leaf holds an address or a subject", async () => {
    const store = tempStore(RULES);
    await load(store, [...rows, allow(0, ENVELOPE)]);
    expect(store.db.$client.prepare("SELECT group_concat(leaf) FROM ledger").pluck().get()).not.toMatch(
      /example\.|Offer/,
    );
  });

  test("a marked group covers later mail too, until the mark is taken back", async () => {
    const store = tempStore();
    await load(store, [...COVER, send(0, { message_id: "a", subject: "Week 9" })]);
    const group = auditOf(store).reconciliation.sends[0].groupKey;
    markByHand(store.db, { group, by_hand: true }, "owner", LOADED);
    const size = ledgerSize(store.db);
    markByHand(store.db, { group, by_hand: true }, "owner", LOADED);
    expect(ledgerSize(store.db)).toBe(size);
    await load(store, [send(1, { message_id: "b", subject: "Week 10" }), send(2, { message_id: "c" })]);
    expect(statesOf(store)).toEqual(["by_hand", "by_hand", "unmatched"]);
    markByHand(store.db, { group, by_hand: false }, "owner", LOADED - 1);
    expect(statesOf(store)).toEqual(Array(3).fill("unmatched"));
    expect(() => markByHand(store.db, { group: "none", by_hand: true }, "owner", LOADED)).toThrow("No send belongs");
  });

  test("one-offs page where no person writes", async () => {
    const store = tempStore("reconcile: { page_one_offs: true }");
    await load(store, rows);
    expect(auditOf(store).findings).toMatchObject([{ kind: "bypass", group: "one-offs", count: 5, pages: true }]);
  });
});

test.each([1, 2, 3])("in a year of hand-written mail, only the twelve weekly mails page (seed %i)", async (seed) => {
  const random = seededRandom(seed);
  const workingMinute = () => (Math.floor(random() * 365) - 200) * DAY + random() * 480;
  const mail = (at, to, subject, body = `Text ${random()}`) => ({ at, recipients: [to], subject, body });
  const people = times(12, (index) => `person${index}@example.org`);
  const topics = ["Lunch?", "Re: the plan", "Invoice 2026-17", "Photos", "Re: Saturday", "Notes", "", "Fwd: tickets"];
  const byHand = times(900, () => mail(workingMinute(), pick(people, random), pick(topics, random)));
  const threads = times(60, (thread) => {
    let at = workingMinute() - 10 * DAY;
    const subject = `Re: thread ${"abcdefgh"[thread % 8]}`;
    return times(2 + (thread % 7), () => {
      at += random() * DAY;
      return mail(at, people[thread % 12], subject);
    });
  }).flat();
  const approved = times(80, () => mail(workingMinute(), "client@example.org", "Your quote"));
  const weekly = times(12, (week) => mail((2 + 7 * week) * DAY + random(), "list@example.org", `Digest ${week + 1}`));
  const mbox = shuffled([...byHand, ...threads, ...approved, ...weekly], random).map(
    ({ at, recipients, subject, body }, index) =>
      `From me@example.com Mon Jun  1 09:00:00 2026\nFrom: me@example.com\nTo: ${recipients}\nSubject: ${subject}\n` +
      `Date: ${new Date(minute(at)).toUTCString()}\nMessage-ID: <${index}@example.com>\n\n${body}\n`,
  );

  const store = tempStore();
  await load(store, [
    refuse(-210 * DAY),
    refuse(170 * DAY),
    ...approved.map((each) => allow(each.at, { content_hash: contentHash(each) })),
  ]);
  await ingest(store, [bytesInput("Sent", Buffer.from(mbox.join("\n")))], { now: LOADED });
  const paging = {
    count: 12,
    pages: true,
    summary: expect.stringContaining("every 7 days since 3 Jun 2026, 12 times"),
  };
  expect(auditOf(store).findings).toMatchObject([paging, { count: byHand.length + threads.length, pages: false }]);
  expect(auditOf(store, { from: "2026-08-17", to: "2026-08-23" }).findings[0]).toMatchObject({ ...paging, count: 1 });
});

test("the demo's stories show a blind hook and a weekly script, and no fault of the mail gate", async () => {
  const store = tempStore(JSON.stringify({ ...GATE_STORY_SETTINGS, gate: { owner_addresses: [OWNER_ADDRESS] } }));
  const hook = blindHookRows("2026-11-29");
  const { log, sent } = mailGateRows("2026-11-29");
  await load(store, [...hook, ...log, ...sent]);
  const findings = auditOf(store).findings.filter(({ severity }) => severity !== "warning");
  expect(hook.length).toBeGreaterThan(20_000);
  expect(countsOf({ findings })).toEqual([
    ["blind_gate", hook.length],
    ["bypass", 12],
  ]);
}, 60_000);
