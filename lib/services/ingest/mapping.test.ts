import { expect, test } from "vitest";
import { ingested, jsonLines, load } from "@/test/support/ingest";
import { reportOf, tempStore } from "@/test/support/store";
import { reasonCoder } from "./row/reason-code";

const at = "2026-07-01T10:00:00Z";

test("dotted paths reach into objects, lists, flat dotted keys and JSON in a cell", async () => {
  const store = tempStore();
  const row = { at, maker: "wrong", "agent.name": "m", Review: { votes: [{ by: "c" }] }, meta: '{"ok": false}' };
  const map = { maker: "agent.name", checker: "review.votes[0].by", verdict: "meta.ok" };
  await load(store, jsonLines([row]), { mapping: { map, set: { saw: "Proposal, rationale" } } });
  expect(ingested(store)[0]?.data).toEqual({
    maker: "m",
    checker: "c",
    verdict: "reject",
    saw: ["proposal", "rationale"],
  });
});

test("scores follow each checker's threshold, 0 is a score, and NaN is a broken judge", async () => {
  const store = tempStore(`
sources:
  evals:
    threshold: 0.7
    direction: higher
    rules:
      - { when: { checker: "toxic*" }, threshold: 0.2, direction: lower }
      - { when: { checker: debug }, skip: true }`);
  const scores = ["quality 0.7", "quality 0", 'quality "0,69"', "toxicity 0", "toxicity 0.3", "quality NaN", "debug 1"];
  const lines = scores.map((each) =>
    each.replace(/(\w+) (.*)/, `{"at":"${at}","maker":"m","checker":"$1","score":$2}`),
  );
  expect(await load(store, lines.join("\n"), { source: "evals" })).toMatchObject({ skipped: 1, refused: 0 });
  expect(
    ingested(store)
      .map(({ data }) => data.verdict)
      .join(" "),
  ).toBe("approve reject reject approve reject error");
});

test("free text stays out of the leaf, which holds what figures need of it", async () => {
  const store = tempStore();
  const rows = [
    { at, maker: "m", checker: "c", verdict: "approve", reason: "secret", content: "secret" },
    { at, gate: "g", decision: "deny", reason: "Unknown recipient secret@example.com", subject: "secret" },
    { at, type: "send", message_id: "1", recipients: "secret@example.com", subject: "secret" },
  ];
  await load(store, jsonLines(rows));
  const events = ingested(store);
  expect(JSON.stringify(events.map(({ text: _, ...leaf }) => leaf))).not.toContain("secret");
  expect(events).toMatchObject([
    {
      data: { content_hash: expect.stringMatching(/^2bb80d53/), content_hash_derived: true },
      text: { content: "secret" },
    },
    { data: { reason: "unknown_recipient", external: true } },
    { data: { group: expect.any(String) }, text: { raw: JSON.stringify(rows[2]) } },
  ]);
});

test.each([
  ["token_used", "token_used"],
  ["Dry-run", "dry_run"],
  ["send freeze engaged (draft kept)", "send_freeze_engaged"],
  ["token 81f2 for 'Quarterly layoffs' expired.", "token_for_expired"],
  ["the manager said that she would rather not send it", "other"],
])("the reason %j is counted as %s", (reason, code) => {
  expect(reasonCoder({})(reason)).toBe(code);
});

test("a gate's log in its own words loads by config alone, and shows only its replay", async () => {
  const store = tempStore(`
sources:
  send-gate:
    map: { at: ts, action_class: class, token_id: token, content_hash: sha256, decision: result }
    set: { gate: mail }
    rules:
      - { when: { result: "refused: *" }, set: { decision: refuse, reason: $1 } }
      - { when: { why: dry-run }, set: { dry_run: true } }
      - { when: { class: [alert, "owner_*"] }, set: { external: false } }`);
  const rows = [
    { result: "sent", class: "email", token: "t1", sha256: "aa" },
    { result: "refused: no valid approval", class: "email", token: null },
    { result: "refused: approved message != this message", class: "email", token: "t2", sha256: "bb" },
    { result: "sent", class: "email", why: "dry-run" },
    { result: "sent", class: "email", why: "dry-run", token: "t3" },
    { result: "sent", class: "email", token: "t3", sha256: "cc" },
    { result: "sent", class: "owner_chat" },
    { result: "sent", class: "email", token: "t1", sha256: "aa" },
  ];
  const log = jsonLines(rows.map((row, index) => ({ ts: 1_782_900_000.25 + index, ...row })));
  expect(await load(store, log, { source: "send-gate" })).toMatchObject({ accepted: 8, refused: 0 });
  expect(ingested(store)[1]?.data).toMatchObject({ decision: "refuse", reason: "no_valid_approval" });
  expect(reportOf(store).findings).toMatchObject([{ kind: "token_replayed", subject: "mail" }]);
});

test.each([
  ["{ map: { agent: maker } }", /"agent" is not a field/],
  ["{ threshold: 0.5 }", /direction/],
  ["{ words: { shipit: yep } }", /one of our words/],
])("the source %s is refused", (source, cause) => {
  expect(() => tempStore(`sources: { mine: ${source} }`)).toThrow(cause);
});
