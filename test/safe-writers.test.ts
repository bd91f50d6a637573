import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { daysAgo } from "./support/alerts";
import { createKey, dissent, removeDir, serve, tempDir } from "./support/cli";
import { dataFolder } from "./support/data-folder";
import { apiAs } from "./support/gate-api";

const dir = tempDir();
const run = (...args) => dissent(dir, args);
const holding = (key) => apiAs(key, () => server.url);
const as = async (role, name) => holding(await createKey(dir, role, name));
const many = (length, row) => Array.from({ length }, (_, n) => row(n));
const verdict = (checker, proposal, word, days = 1) => ({
  at: daysAgo(days),
  maker: "drafter",
  checker,
  verdict: word,
  proposal,
});
const gateRow = (gate, fields) => ({ type: "gate", gate, decision: "allow", at: daysAgo(1), ...fields });
const pairOf = async (checker) => (await owner("report")).pairs.find((pair) => pair.checker === checker);
const findingsOn = async (subject) =>
  (await owner("report")).findings.flatMap((one) => (one.subject === subject ? one.kind : []));
let server;
let owner;
let first;

beforeAll(async () => {
  writeFileSync(path.join(dir, "dissent.yaml"), "defaults: { claims: { error_rate: 0.1, catch_rate: 0.8 } }");
  [owner, first] = [await as("owner", "me"), await as("writer", "first")];
  server = await serve(dir);
});
afterAll(async () => {
  await server.stop();
  removeDir(dir);
});

test("ingested rows displace neither the owner's decisions nor the owner's labels", async () => {
  const agent = await as("agent", "drafter");
  const draft = await agent("drafts", {
    action_class: "email",
    recipients: ["a@example.org"],
    subject: "Offer",
    body: "Hello",
  });
  expect((await owner(`drafts/${draft.id}/reject`, {})).code).toBe(200);
  expect((await owner("labels", { proposal: draft.id, truth: "bad" })).code).toBe(200);
  const later = new Date(Date.now() + 3_600_000);
  const rows = [verdict("owner", draft.id, "approve"), { type: "label", at: later, proposal: draft.id, truth: "good" }];
  const unchanged = { verdicts: { decided: 1, disagreed: 1 }, labels: { bad: 1, caught: 1, good: 0 } };
  expect(await first("events", rows)).toMatchObject({ accepted: 2, held: 2 });
  expect((await run("keys", "accept", "first")).code).toBe(0);
  expect(await pairOf("owner")).toMatchObject(unchanged);
  const file = await dissent(dir, ["ingest", "-"], { input: JSON.stringify(verdict("owner", draft.id, "approve", 2)) });
  expect(file.json.accepted).toBe(1);
  expect(await pairOf("owner")).toMatchObject(unchanged);
});

test("a second key closes no breach until the owner accepts it", async () => {
  const second = await as("writer", "second");
  await first(
    "events?source=app",
    many(1200, (n) => verdict("judge", `p${n}`, "approve", 3 + (n % 4))),
  );
  await run("check");
  const openAlerts = async () => JSON.stringify((await run("check")).json.open);
  expect(await findingsOn("first")).toEqual([]);
  const posted = await second(
    "events?source=app",
    many(100, (n) => verdict("judge", `q${n}`, n % 2 ? "reject" : "approve")),
  );
  expect(posted).toMatchObject({ code: 200, held: 100, warnings: [expect.stringContaining("keys accept")] });
  expect((await pairOf("judge")).state).toBe("breach");
  expect(await openAlerts()).toMatch(/floor_breach.*new_writer/);
  expect((await second("holds", { key: "second", outcome: "accepted" })).code).toBe(403);

  expect(await owner("holds", { key: "second", outcome: "accepted" })).toMatchObject({ code: 200, count: 100 });
  expect(await pairOf("judge")).toMatchObject({ verdicts: { disagreed: 50 }, alarm: { open: false } });
  expect(await openAlerts()).not.toContain("new_writer");

  const rotated = holding((await run("keys", "rotate", "second")).json.key);
  expect((await second("events", verdict("judge", "r", "reject"))).code).toBe(401);
  expect(await rotated("events", verdict("judge", "r", "reject"))).toMatchObject({ accepted: 1, warnings: [] });
});

test("a second key's backdated approval takes no finding away, and can be retracted", async () => {
  const third = await as("writer", "third");
  const approval = (token_id) => ({
    type: "approval",
    gate: "mail",
    at: daysAgo(2),
    token_id,
    content_hash: "a".repeat(64),
  });
  await first("events", [approval("real"), gateRow("mail", { id: "1", token_id: "forged" })]);
  expect((await third("events", approval("forged"))).held).toBe(1);
  expect([await findingsOn("mail"), await findingsOn("third")]).toEqual([["allowed_without_approval"], ["new_writer"]]);
  expect((await run("keys", "retract", "third", "--reason", "Not ours")).json).toMatchObject({ count: 1 });
  expect([await findingsOn("mail"), await findingsOn("third")]).toEqual([["allowed_without_approval"], []]);
  expect((await run("verify")).json).toMatchObject({ ok: true });
});

test("a limited key writes its own source and checker alone, and pulls no canary", async () => {
  const made = await run(..."keys create --role writer --name limited --source ci --checker linter".split(" "));
  const limited = holding(made.json.key);
  const own = verdict("linter", "l1", "reject");
  expect(await limited("events?source=app", own)).toMatchObject({
    code: 403,
    error: expect.stringContaining("only to ci"),
  });
  const mixed = await limited("events", [own, verdict("judge", "l2", "reject"), gateRow("mail")]);
  expect(mixed).toMatchObject({ accepted: 1, refused: 2 });
  expect(mixed.problems[0].message).toContain("only the verdicts of linter");
  // Large enough to be read on another thread.
  const large = await limited(
    "events",
    many(4000, (n) => verdict("judge", `l${n}`, "reject")),
  );
  expect(large).toMatchObject({ code: 422, accepted: 0 });
  expect((await limited("canaries/next", { maker: "drafter", checker: "linter" })).code).toBe(403);
  expect((await limited("canaries/dropped", { proposal: "l1" })).code).toBe(403);
  expect((await owner("keys", { role: "agent", name: "a", sources: ["ci"] })).code).toBe(400);
});

test("a row with no id that is posted twice is stored once, counted, and passes no replay check", async () => {
  const row = gateRow("chat", { token_id: "t" });
  await first("events?source=chat", [row, gateRow("named", { id: "1", token_id: "t" })]);
  expect(await first("events?source=chat", row)).toMatchObject({
    accepted: 0,
    duplicate: 1,
    warnings: [expect.stringContaining("an id")],
  });
  expect((await owner("sources")).sources.find(({ name }) => name === "chat").repeated_without_id).toBe(1);
  const replay = (await owner("report")).checks.filter(({ kind }) => kind === "token_replayed");
  expect(replay.find(({ subject }) => subject === "chat")).toMatchObject({
    result: "not_checkable",
    missing: expect.stringContaining("an id"),
  });
  expect(replay.find(({ subject }) => subject === "named").result).toBe("passed");
});

test("an older store gets the owner's decisions back, and the two keys that fed its pair go on as before", async () => {
  const folder = dataFolder();
  const kept = (name) => path.join(import.meta.dirname, "stores/writers-0.1.0", name);
  writeFileSync(path.join(folder.dir, "dissent.db"), gunzipSync(readFileSync(kept("dissent.db.gz"))));
  const { url } = await folder.serve();
  for (const name of ["one", "two"]) {
    const writer = apiAs((await folder.run(["keys", "rotate", name])).json.key, () => url);
    expect(await writer("events", verdict("judge", `new ${name}`, "approve", 0))).toMatchObject({
      accepted: 1,
      warnings: [],
    });
  }
  const { pairs, findings } = (await folder.run(["report"])).json;
  expect(pairs.find(({ checker }) => checker === "owner")).toMatchObject({
    verdicts: { disagreed: 1 },
    labels: { bad: 1, good: 0 },
  });
  expect(pairs.find(({ checker }) => checker === "judge").verdicts.decided).toBe(4);
  expect(findings.map(({ kind }) => kind)).not.toContain("new_writer");
  expect((await folder.run(["verify"])).json).toMatchObject({ ok: true });
  expect((await folder.run(["verify", kept("bundle.zip")])).json).toMatchObject({ ok: true, problems: [] });
});
