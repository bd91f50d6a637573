import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { settingsOf } from "@/lib/model/config/pairs";
import { tempStore, writeConfig } from "@/test/support/store";
import { configChanges } from "./changes";
import { setDefaults } from "./defaults";
import { answersOf, setUpPair } from "./pair-setup";
import { configTemplate } from "./template";

const NOW = Date.parse("2026-06-10T12:00:00Z");
const PAIR = { maker: "m", checker: "c" };
const OLD = { error_rate: 0.05, catch_rate: 0.8 };
const NEW = { error_rate: 0.1, catch_rate: 0.7 };
const FROM_TODAY = { from: "2026-06-10", ...NEW };

const setUp = (store, answers) => setUpPair(store, { ...PAIR, ...answers }, "owner", NOW);
const textOf = (store) => readFileSync(store.configFile, "utf8");
const claimsOf = (store, pair = PAIR) => settingsOf(store.config(), pair).claims;
const commentsIn = (text) => text.match(/#.*/g) ?? [];

test.each([
  ["no file", undefined],
  ["an empty file", ""],
  ["only comments", "# one\n\n# two\n"],
  ["the template", configTemplate()],
  ["empty sections", "pairs: # soon\n  # - maker: x\nparties:\n  m: # who\n# end\n"],
  ["flow style", "pairs: [{ maker: x, checker: y }] # inline\nparties: {}\n"],
])("sets up a pair in %s, keeping every comment", (_name, text) => {
  const store = tempStore(text);
  setUp(store, { claims: OLD, sees: "proposal", maker_party: { kind: "model", model: "gpt-5" }, checker_party: {} });
  expect(store.configProblem()).toBeNull();
  expect(settingsOf(store.config(), PAIR)).toMatchObject({ claims: [OLD], sees: "proposal" });
  expect(store.config().parties).toEqual({ m: { kind: "model", model: "gpt-5", match: [] } });
  expect(commentsIn(textOf(store))).toEqual(commentsIn(text ?? ""));
});

test.each([
  ["its own", "pairs:\n  - maker: m\n    checker: c\n    claims: { error_rate: 0.05, catch_rate: 0.8 } # a guess\n"],
  [
    "in block style",
    "pairs:\n  - maker: m\n    checker: c\n    claims:\n      # why\n      error_rate: 0.05 # e\n      catch_rate: 0.8\n",
  ],
  ["in a list", "pairs:\n  - maker: m\n    checker: c\n    claims:\n      - { error_rate: 0.05, catch_rate: 0.8 }\n"],
  ["the defaults", "defaults:\n  claims: { error_rate: 0.05, catch_rate: 0.8 }\n"],
  [
    "an alias",
    "defaults:\n  claims: &usual { error_rate: 0.05, catch_rate: 0.8 }\npairs:\n  - { maker: m, checker: c, claims: *usual }\n",
  ],
])("a change of claims that were %s dates from today, unless applied to the past", (_name, text) => {
  const store = tempStore(text);
  setUp(store, { claims: { ...NEW, catch_rate: 0.6 } });
  setUp(store, { claims: NEW });
  expect(claimsOf(store)).toEqual([OLD, FROM_TODAY]);
  expect(commentsIn(textOf(store))).toEqual(commentsIn(text));

  writeConfig(store, text);
  setUp(store, { claims: NEW, apply_to_past: true });
  expect(claimsOf(store)).toEqual([NEW]);
  expect(commentsIn(textOf(store))).toEqual(commentsIn(text));
});

test("keeps references to the environment, and never makes one from a name", () => {
  vi.stubEnv("MODEL", "gpt-5");
  const store = tempStore(`parties:\n  c: { model: "\${MODEL}" }\n`);
  const maker = `\${MODEL} #x: [y`;
  setUp(store, { maker, claims: OLD, checker_party: { kind: "model", model: "gpt-5" } });
  expect(textOf(store)).not.toContain("gpt-5");
  expect(claimsOf(store, { maker, checker: "c" })).toEqual([OLD]);
  vi.unstubAllEnvs();
});

test.each([
  ["a broken file", "pairs: [", /Fix the config file first/],
  ["a pooled name", "parties: { all: { match: m } }", /m is pooled into all/],
  [
    "claims that others share",
    "pairs:\n  - { maker: m, checker: c, claims: &k { error_rate: 0.05, catch_rate: 0.8 } }\n  - { maker: x, checker: c, claims: *k }\n",
    /Edit the file by hand/,
  ],
])("refuses %s and leaves the file alone", (_name, text, message) => {
  const store = tempStore();
  writeConfig(store, text);
  expect(() => setUp(store, { claims: NEW, apply_to_past: true })).toThrow(message);
  expect(textOf(store)).toBe(text);
});

test("writes through a link and keeps the file's permissions", () => {
  const store = tempStore("timezone: UTC\n");
  const target = `${store.configFile}.real`;
  renameSync(store.configFile, target);
  chmodSync(target, 0o664);
  symlinkSync(target, store.configFile);
  setUp(store, { claims: OLD });
  expect([lstatSync(store.configFile).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o664]);
  expect(claimsOf(store)).toEqual([OLD]);
});

test("the history shows each version once, as a difference, with who saved it", () => {
  const store = tempStore("pairs:\n  - { maker: m, checker: c, sees: conversation }\n");
  setUp(store, { sees: "proposal" });
  setUp(store, { sees: "proposal" });
  const { changes, total } = configChanges(store.db, { offset: 0, limit: 10 });
  expect([total, ...changes.map(({ by }) => by)]).toEqual([2, "owner", null]);
  expect(changes[0].pairs).toEqual(["m → c"]);
  expect(changes[0].hunks.flat().filter((line) => !line.startsWith(" "))).toEqual([
    "-    sees: conversation",
    "+    sees: proposal",
  ]);
});

test("where the file cannot be written, it says what to change by hand, and gives no secret away", () => {
  const store = tempStore("alerts: { channels: [{ webhook: 'https://hook.example/s3cret' }] }\n");
  // Root can write a read-only file, but nobody can write the draft over a folder.
  mkdirSync(`${store.configFile}.${process.pid}.part`);
  const save = () => setUp(store, { sees: "proposal" });
  expect(save).toThrow(/where the file is kept:\nFor m → c:\n.*\+pairs:\n\+ {2}- .*\+ {4}sees: proposal/s);
  expect(save).not.toThrow(/s3cret|hook\.example/);
  expect(configChanges(store.db, { offset: 0, limit: 10 }).total).toBe(1);
});

test("a model's family is shown by the form, and can be made unknown again", () => {
  const store = tempStore("parties: { m: { model: in-house-2, family: llama } }\n");
  const was = answersOf(store.config(), PAIR, FROM_TODAY.from);
  expect(was.maker_party.family).toBe("llama");
  setUp(store, { ...was, maker_party: { ...was.maker_party, family: null }, was });
  expect(store.config().parties.m).toEqual({ model: "in-house-2", match: [] });
});

test("refuses shares typed as percentages, unless the file already claims as much", () => {
  const claims = { error_rate: 0.001, catch_rate: 0.008 };
  const store = tempStore("# mine\n");
  expect(() => setUp(store, { claims })).toThrow("a catch rate of 0.8%. Did you mean 80%?");
  expect(textOf(store)).toBe("# mine\n");
  setUp(store, { claims: { ...claims, catch_rate: 0.01 } });
  expect(claimsOf(store)).toEqual([{ ...claims, catch_rate: 0.01 }]);

  const written = tempStore(`defaults: { claims: ${JSON.stringify(claims)} }`);
  setUp(written, { claims, sees: "proposal" });
  expect(settingsOf(written.config(), PAIR).sees).toBe("proposal");
});

test("a stale form undoes nothing, and is refused where it changes what has moved", () => {
  const store = tempStore(JSON.stringify({ pairs: [{ ...PAIR, claims: OLD, sees: "conversation" }] }));
  const was = answersOf(store.config(), PAIR, FROM_TODAY.from);
  const submit = (changes) => setUp(store, { ...was, ...changes, was });
  submit({ claims: NEW, sees: "proposal", maker_party: { model: "gpt-5" } });
  submit({ goal: "ship", maker_party: { kind: "model" } });
  submit({ claims: NEW, sees: "proposal" });
  expect(settingsOf(store.config(), PAIR)).toMatchObject({ claims: [OLD, FROM_TODAY], sees: "proposal", goal: "ship" });
  expect(store.config().parties.m).toMatchObject({ kind: "model", model: "gpt-5" });

  const text = textOf(store);
  for (const changes of [
    { sees: "rationale", checks: "sources" },
    { sees: null },
    { claims: { ...OLD, error_rate: 0.01 } },
    { apply_to_past: true },
    { maker_party: { model: "o3" } },
  ]) {
    expect(() => submit(changes), JSON.stringify(changes)).toThrow(/has changed since this page was opened/);
  }
  expect(textOf(store)).toBe(text);
});

test("null makes a fact unknown again, unless it is inherited", () => {
  const store = tempStore("panels: { board: { seats: [a, b], needs: 1, goal: ship } }\n");
  setUp(store, { sees: "proposal", goal: "ship", maker_party: { kind: "model", model: "gpt-5" } });
  setUp(store, { sees: null, checks: null, maker_party: { kind: null, model: null }, checker_party: { kind: null } });
  expect(store.config().pairs).toEqual([{ ...PAIR, goal: "ship" }]);
  expect(store.config().parties).toEqual({ m: { match: [] } });
  expect(() => setUp(store, { checker: "board", goal: null })).toThrow(/comes from a panel/);
});

test.each([
  ["no file", undefined],
  ["the template", configTemplate()],
  ["an empty section", "defaults: # soon\npairs: []\n"],
])("default claims are set in %s, then changed from today, and never by a stale form", (_name, text) => {
  const store = tempStore(text);
  const set = (claims, was) => setDefaults(store, { claims, was: { claims: was } }, "owner", NOW);
  set(OLD);
  expect(claimsOf(store)).toEqual([OLD]);
  expect(() => set(NEW)).toThrow(/has changed since/);
  set(NEW, OLD);
  set(OLD, OLD);
  expect(claimsOf(store)).toEqual([OLD, FROM_TODAY]);
  expect(commentsIn(textOf(store))).toEqual(commentsIn(text ?? ""));
});

test("default claims that a pair shares through an anchor are left to the file", () => {
  const store = tempStore(
    `defaults: { claims: &k ${JSON.stringify(OLD)} }\npairs: [{ maker: m, checker: c, claims: *k }]`,
  );
  expect(() => setDefaults(store, { claims: NEW, apply_to_past: true }, "owner", NOW)).toThrow(/YAML anchor/);
});
