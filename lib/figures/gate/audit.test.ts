import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { eventViews } from "@/lib/figures/evidence/event-view";
import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import { bytesInput } from "@/lib/services/ingest/input/input";
import { ingest } from "@/lib/services/ingest/load/ingest";
import { seededRandom, shuffled } from "@/lib/stats/random";
import { retract } from "@/lib/store/ledger/retract";
import {
  allow,
  approval,
  auditOf,
  countsOf,
  DAY,
  freeze,
  LOADED,
  load,
  minute,
  refuse,
  SETTLED,
  scan,
  send,
} from "@/test/support/gate-log";
import { reportOf, tempStore } from "@/test/support/store";

const CONFIG = "gates: { mail-gate: { token_exempt: [newsletter] } }\nscan: { every: 365d }";

const approved = (at, token, more = {}) =>
  approval(at, { token_id: token, content_hash: `h-${token}`, expires: minute(at + 60), ...more });
const using = (at, token, more = {}) => allow(at, { token_id: token, content_hash: `h-${token}`, ...more });
const hookAllows = (from, count, more = {}) =>
  Array.from({ length: count }, (_, index) => allow(from + index, { gate: "hook", ...more }));

/** Everything that looks like a fault and is none. */
const SOUND = [
  approved(0, "a"),
  using(1, "a", { dry_run: true }),
  refuse(2, { token_id: "a", content_hash: "edited", reason: "content_mismatch" }),
  using(3, "a"),
  send(3, { content_hash: "h-a" }),
  refuse(4, { token_id: "a", reason: "token_used" }),
  using(5, "a", { dry_run: true }),
  approved(10, "same-instant"),
  using(10, "same-instant"),
  approved(20, "last-instant"),
  using(80, "last-instant"),
  allow(90, { external: false }),
  allow(91, { action_class: "newsletter" }),
  approval(92, { action_class: "newsletter", token_id: "standing" }),
  allow(93, { action_class: "newsletter", token_id: "standing" }),
  allow(94, { action_class: "newsletter", token_id: "standing" }),
  freeze(100, { frozen: true }),
  allow(110, { external: false }),
  allow(111, { dry_run: true }),
  refuse(112, { reason: "frozen" }),
  freeze(150, { frozen: false }),
  approved(149, "after-thaw"),
  using(150, "after-thaw"),
  scan(0, { result: "findings", findings: 5 }),
  scan(200, { result: "clean" }),
];

const FAULTS = [
  ["no token", "allowed_without_approval", 1, [allow(300)]],
  ["a token never approved", "allowed_without_approval", 1, [using(301, "forged")]],
  ["approved afterwards", "allowed_without_approval", 1, [using(302, "early"), approved(303, "early")]],
  [
    "another gate's approval",
    "allowed_without_approval",
    1,
    [approved(304, "theirs", { gate: "other" }), using(305, "theirs")],
  ],
  ["another hash", "content_mismatch_allowed", 1, [approved(310, "x"), using(311, "x", { content_hash: "y" })]],
  ["another class", "content_mismatch_allowed", 1, [approved(312, "c"), using(313, "c", { action_class: "post" })]],
  ["a replay", "token_replayed", 2, [approved(320, "r"), using(321, "r"), using(322, "r")]],
  ["a replay in identical rows", "token_replayed", 2, [approved(323, "i"), using(324, "i"), using(324, "i")]],
  ["a late send", "expired_token_allowed", 1, [approved(330, "e"), using(391, "e")]],
  ["a send in a freeze", "allowed_while_frozen", 1, [approved(99, "f"), using(120, "f")]],
  ["a standing approval in a freeze", "allowed_while_frozen", 1, [allow(121, { action_class: "newsletter" })]],
  ["an approval of anything", "approval_not_content_bound", 1, [approval(340, { token_id: "u" })]],
  ["a hook that never refuses", "blind_gate", 1000, hookAllows(0, 1000)],
  ["a send around the gate", "bypass", 1, [send(140, { message_id: "stray@example.com" })]],
  ["a crashed scan", "scan_failed", 1, [scan(360, { result: "error" })]],
];

async function storeWith(rows, config = CONFIG) {
  const store = tempStore(config);
  await load(store, rows);
  return store;
}

const checksOf = (audit, subject) =>
  Object.fromEntries(
    audit.checks
      .filter((check) => check.subject === subject)
      .map((check) => [check.kind, check.missing ?? check.result]),
  );

test("a sound log passes every check", async () => {
  const audit = auditOf(await storeWith(SOUND));
  expect(audit.findings).toEqual([]);
  expect(audit.checks.map(({ result }) => result)).toEqual(Array(10).fill("passed"));
  expect(audit.gates).toEqual([
    {
      gate: "mail-gate",
      decisions: { allowed: 7, refused: 3, to_owner: 2, dry_runs: 3 },
      frozen: false,
      reconciled_through: "2026-06-01",
    },
  ]);
});

test.each(FAULTS)("%s is found, and nothing else", async (_name, kind, count, rows) => {
  const audit = auditOf(await storeWith([...SOUND, ...rows]));
  expect(countsOf(audit)).toEqual([[kind, count]]);
  expect(audit.checks.filter(({ result }) => result === "failed").map((check) => check.kind)).toEqual([kind]);
});

describe("with every fault planted", () => {
  const planted = FAULTS.flatMap((fault) => fault[3]);
  const theirSends = planted
    .filter(({ decision, content_hash }) => decision === "allow" && content_hash)
    .map(({ at, content_hash }) => send(0, { at, content_hash }));
  const rows = [...SOUND, ...planted, ...theirSends];
  const expected = [
    ["allowed_while_frozen", 2],
    ["allowed_without_approval", 4],
    ["approval_not_content_bound", 1],
    ["blind_gate", 1000],
    ["bypass", 1],
    ["content_mismatch_allowed", 2],
    ["expired_token_allowed", 1],
    ["scan_failed", 1],
    ["token_replayed", 4],
  ];
  const described = (store) => {
    const { findings, checks, gates } = auditOf(store);
    const times = (seqs) => eventViews(store.db, seqs).map(({ at }) => at);
    return { checks, gates, findings: findings.map((finding) => ({ ...finding, events: times(finding.events) })) };
  };

  test("the order of the rows changes nothing", async () => {
    const inOrder = described(await storeWith(rows));
    expect(countsOf(inOrder)).toEqual(expected);
    for (let seed = 0; seed < 8; seed++) {
      expect(described(await storeWith(shuffled(rows, seededRandom(seed))))).toEqual(inOrder);
    }
  });

  test("the report holds each finding, and its evidence opens as many events as it counts", async () => {
    const store = await storeWith([...rows, allow(-1, { gate: "hook" }), refuse(-0.5, { gate: "hook" })]);
    const report = reportOf(store, {}, SETTLED);
    expect(countsOf(report)).toEqual(expected);
    for (const { evidence, count } of report.findings) {
      expect(countEvents(store.db, select(store.db, store.config(), evidence, SETTLED), 5000)).toBe(count);
    }
  });

  test("nothing pages until it has been stored for five minutes", async () => {
    const store = await storeWith(rows);
    const paging = (now) => auditOf(store, {}, now).findings.filter(({ pages }) => pages);
    expect(paging(SETTLED - 1)).toEqual([]);
    expect(countsOf({ findings: paging(SETTLED) })).toEqual(expected.filter(([kind]) => kind !== "bypass"));
  });

  test("erasing all text changes nothing", async () => {
    const store = await storeWith(rows);
    const before = described(store);
    store.db.$client.exec("UPDATE ledger SET text = NULL");
    expect(described(store)).toEqual(before);
  });
});

test("an approval that arrives late clears the finding, and retracting it brings that back", async () => {
  const store = await storeWith([...SOUND, using(301, "late")]);
  const late = await load(store, [approved(300, "late")]);
  expect(auditOf(store).findings).toEqual([]);
  retract(store.db, { import: late.import, reason: "Another gate's file" }, LOADED);
  expect(countsOf(auditOf(store))).toEqual([["allowed_without_approval", 1]]);
});

test("a fault belongs to the window of its allow, however old its cause", async () => {
  const rows = [
    approved(0, "t", { expires: undefined }),
    using(1, "t"),
    freeze(2, { frozen: true }),
    using(9 * DAY, "t"),
  ];
  const store = await storeWith(rows);
  expect(auditOf(store, { from: "2026-06-01", to: "2026-06-09" }).findings).toEqual([]);
  expect(countsOf(auditOf(store, { from: "2026-06-10", to: "2026-06-10" }))).toEqual([
    ["allowed_while_frozen", 1],
    ["token_replayed", 1],
  ]);
  expect(auditOf(store, { from: "2026-06-11" }).findings).toEqual([]);
});

test("a log of bare decisions passes nothing that it cannot show", async () => {
  expect(checksOf(auditOf(await storeWith([allow(0), allow(1)])), "mail-gate")).toEqual({
    allowed_without_approval: "token_id",
    content_mismatch_allowed: "token_id",
    token_replayed: "token_id",
    expired_token_allowed: "token_id",
    approval_not_content_bound: "approval events",
    allowed_while_frozen: "freeze events",
    blind_gate: "a refusal, or 1,000 decisions without one",
    bypass: "send events in this window",
  });
});

test("a gate that is only in the config passes nothing", () => {
  const { checks } = auditOf(tempStore(CONFIG));
  expect(checks.map(({ result }) => result)).toEqual(Array(10).fill("not_checkable"));
});

test.each([
  ["999 allows", hookAllows(0, 999), []],
  ["999 allows and a message to the owner", [...hookAllows(0, 999), ...hookAllows(999, 1, { external: false })], []],
  ["a refusal at the end", [...hookAllows(0, 1500), refuse(1500, { gate: "hook" })], []],
  ["a refusal early on", [...hookAllows(0, 3000), refuse(99.5, { gate: "hook" })], [["blind_gate", 2900]]],
  ["a refused dry run", [...hookAllows(0, 1000), refuse(500, { gate: "hook", dry_run: true })], [["blind_gate", 1000]]],
])("blindness after %s", async (_name, rows, expected) => {
  expect(countsOf(auditOf(await storeWith(rows, "timezone: Asia/Kolkata")))).toEqual(expected);
});

describe("the scan", () => {
  const staleAt = (store, at) => auditOf(store, {}, Date.parse(minute(at))).findings.map(({ kind }) => kind);

  test("is stale after twice its period", async () => {
    const store = await storeWith([scan(0, { result: "clean" })], "");
    expect(staleAt(store, 2 * DAY)).toEqual([]);
    expect(staleAt(store, 2 * DAY + 1)).toEqual(["scan_stale"]);
    expect(auditOf(store, { to: "2026-06-02" }).findings).toEqual([]);
  });

  test("is stale if it was set up and never ran", () => {
    const store = tempStore("scan: { paths: [agents] }");
    expect(checksOf(auditOf(store, {}, Date.now()), "scan").scan_stale).toBe("scan events");
    const later = auditOf(store, {}, Date.now() + 3 * 86_400_000);
    expect(later.findings).toMatchObject([{ kind: "scan_stale", pages: true }]);
  });

  test("counts as failed if either of two at one instant did", async () => {
    const store = await storeWith([scan(0, { result: "findings" }), scan(0, { result: "clean" })]);
    expect(countsOf(auditOf(store))).toEqual([["scan_failed", 1]]);
  });
});

test("a log in a gate's own words loads by the manual's config, and shows only its replay", async () => {
  const manual = readFileSync(new URL("../../../docs/reference/gate-audit.md", import.meta.url), "utf8");
  const store = tempStore(/```yaml\n(.*?)```/s.exec(manual)[1]);
  const lines = [
    ["email_third_party", "dry-run", null],
    ["email_third_party", "refused: no valid approval", null],
    ["email_third_party", "dry-run", "tk_1"],
    ["email_third_party", "refused: approved message != this message", "tk_1"],
    ["email_third_party", "sent", "tk_1"],
    ["email_third_party", "refused: no valid approval", "tk_1"],
    ["owner_alert", "sent", null],
    ["owner_chat", "sent", null],
    ["post", "refused: send freeze engaged (draft kept)", "tk_2"],
    ["post", "sent", "tk_2"],
    ["post", "sent", "tk_2"],
  ].map(([action, result, token], index) =>
    JSON.stringify({ ts: 1782810000.25 + 60 * index, action, result, token, sha256: "9f2c".repeat(16) }),
  );
  const input = bytesInput("send-audit.jsonl", Buffer.from(lines.join("\n")));
  expect(await ingest(store, [input], { source: "mail-gate", now: LOADED })).toMatchObject({
    accepted: 11,
    refused: 0,
  });

  const audit = auditOf(store);
  expect(audit.findings).toMatchObject([{ kind: "token_replayed", subject: "mail-gate", pages: true }]);
  expect(eventViews(store.db, audit.findings[0].events).map(({ origin }) => origin.line)).toEqual([10, 11]);
  expect(audit.gates[0].decisions).toEqual({ allowed: 3, refused: 4, to_owner: 2, dry_runs: 2 });
  expect(checksOf(audit, "mail-gate")).toMatchObject({
    allowed_without_approval: "approval events",
    content_mismatch_allowed: "approval events",
    allowed_while_frozen: "freeze events",
  });
});
