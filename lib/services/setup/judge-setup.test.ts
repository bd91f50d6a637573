import { readFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { callerWithKey, listKeys } from "@/lib/services/access/keys";
import { ledgerPages, ledgerSize } from "@/lib/store/queries/events";
import { tempStore } from "@/test/support/store";
import { judgeSetup, setUpJudge } from "./judge-setup";

const SECRET = "sk-upstream-secret";
const asked = { name: "reviewer", upstream: "https://api.example.com", maker: "drafter", api_key_env: "JUDGE_KEY" };
const setUp = (store, changes = {}) =>
  setUpJudge(store, judgeSetup.parse({ ...asked, ...changes }), "owner", Date.now());
const fileOf = (store) => readFileSync(store.configFile, "utf8");

beforeEach(() => {
  vi.stubEnv("JUDGE_KEY", SECRET);
  return () => vi.unstubAllEnvs();
});

test("writes the judge and its replay, names the key only by its variable, and limits the callers' key", () => {
  const store = tempStore("# Ours\ntimezone: UTC\n");
  const between = [`\${JUDGE_KEY}`, "</draft>"];
  const { key } = setUp(store, { proposal: { between } });
  expect(store.config().judges.reviewer).toEqual({
    upstream: asked.upstream,
    maker: "drafter",
    api_key: SECRET,
    proposal: { between },
  });
  expect(store.config().pairs).toMatchObject([
    { maker: "drafter", checker: "reviewer", canaries: { via: { replay: true }, per_week: 0 } },
  ]);
  expect(fileOf(store)).toMatch(/^# Ours\n/);
  expect(fileOf(store) + JSON.stringify([...ledgerPages(store.db)])).not.toContain(SECRET);
  expect(callerWithKey(store.db, key)).toMatchObject({ role: "writer", checkers: ["reviewer"] });
});

test("no other secret of the server's can be sent to an upstream", () => {
  vi.stubEnv("SMTP_URL", "smtps://me:secret@mail.example.com");
  expect(() => setUp(tempStore("{}"), { api_key_env: "SMTP_URL" })).toThrow(/starts with JUDGE_/);
});

test("asking twice changes nothing, and other settings under the name are refused", () => {
  const store = tempStore("{}");
  const { id } = setUp(store);
  const before = [fileOf(store), ledgerSize(store.db)];
  expect(setUp(store)).toEqual({ id });
  expect(() => setUp(store, { maker: "other" })).toThrow(/"reviewer" exists/);
  expect([fileOf(store), ledgerSize(store.db)]).toEqual(before);
  expect(listKeys(store.db)).toHaveLength(1);
});

test("a correction keeps the key, but never carries it to another host", () => {
  const store = tempStore("{}");
  setUp(store, { field: "grade" });
  const correction = { replace: true, api_key_env: undefined, words: { approve: ["ship"], reject: ["hold"] } };
  setUp(store, correction);
  expect(store.config().judges.reviewer).toEqual({
    upstream: asked.upstream,
    maker: "drafter",
    api_key: SECRET,
    words: correction.words,
  });
  setUp(store, { ...correction, upstream: "https://other.example.com" });
  expect(store.config().judges.reviewer.api_key).toBeUndefined();
});

test("a stale form undoes no setting of a judge, and is refused where it changes what has moved", () => {
  const store = tempStore("{}");
  setUp(store);
  const was = { upstream: asked.upstream, maker: asked.maker };
  const submit = (changes) => setUp(store, { replace: true, api_key_env: undefined, was, ...changes });
  submit({ field: "grade", upstream: "https://other.example.com", api_key_env: "JUDGE_KEY" });
  submit({ proposal: { between: ["<a>", "</a>"] } });
  const text = fileOf(store);
  expect(store.config().judges.reviewer).toMatchObject({
    upstream: "https://other.example.com",
    api_key: SECRET,
    field: "grade",
    proposal: { between: ["<a>", "</a>"] },
  });
  for (const changes of [{ field: "mark" }, { api_key_env: "JUDGE_KEY" }])
    expect(() => submit(changes)).toThrow(/has changed since this page was opened/);
  expect(fileOf(store)).toBe(text);
});

test("a pair keeps its own way in for canaries, under its party's name", () => {
  const store = tempStore(
    "parties: { writers: { match: ['draft*'] } }\npairs: [{ maker: writers, checker: reviewer, canaries: { via: pull } }]",
  );
  setUp(store);
  expect(store.config().pairs).toMatchObject([{ maker: "writers", canaries: { via: { pull: true } } }]);
});

test.each([
  [{ api_key_env: "JUDGE_UNSET" }, /JUDGE_UNSET is not set/],
  [{ api_key_env: SECRET }, /and not the key/],
  [{ name: "../x" }, /judge's name/],
  [{ upstream: "https://me:pw@api.example.com" }, /no login/],
  [{ proposal: { between: ["<draft>", ""] } }, /cannot be empty/],
])("%o is refused, and nothing is made", (changes, message) => {
  const store = tempStore("{}");
  expect(() => setUp(store, changes)).toThrow(message);
  expect([fileOf(store), listKeys(store.db)]).toEqual(["{}", []]);
});
