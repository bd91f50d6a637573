import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { claimOn, partyNamer, settingsOf } from "@/lib/model/config/pairs";
import { parseConfig } from "@/lib/model/config/parse";
import { configEvent } from "@/lib/model/events/config";
import { ledgerSize, readEvents } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { tempStore, writeConfig } from "@/test/support/store";

const parse = (text, env = {}) => parseConfig(text, "dissent.yaml", env).config;

describe("reading a config", () => {
  test.each([
    ["an unknown key", "timezone: UTC\ntime_zone: UTC", 'line 2: unknown key "time_zone"'],
    [
      "an unknown inner key",
      "pairs:\n  - maker: a\n    checker: b\n    claim: 1",
      'line 4: unknown key "claim" in pairs.0',
    ],
    [
      "a percentage",
      "defaults:\n  claims:\n    error_rate: 5%\n    catch_rate: 0.8",
      "line 3: defaults.claims.error_rate: Expected a number strictly",
    ],
    ["a certain claim", "defaults:\n  claims: {error_rate: 0.1, catch_rate: 1}", "line 2: defaults.claims.catch_rate"],
    ["half a claim", "\ndefaults:\n  claims: {error_rate: 0.1}", "line 3: defaults.claims.catch_rate is missing"],
    ["an unknown zone", "timezone: Mars/Olympus", "line 1: timezone: Expected a time zone"],
    [
      "a pair listed twice",
      "pairs:\n  - {maker: a, checker: b}\n  - {maker: a, checker: b}",
      "line 3: pairs.1: The pair a and b",
    ],
    ["too few seats", "panels:\n  board:\n    seats: [a, b]\n    needs: 3", "line 4: panels.board.needs"],
    ["a duration with no unit", "defaults: {silent_after: 7}", "with its unit"],
    ["broken YAML", "timezone: UTC\npairs: [\n", "line 3"],
    ["a key given twice", "timezone: UTC\ntimezone: UTC", "line 2"],
    ["a list for a file", "- a", "line 1: the file"],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config's own syntax
    ["an unset variable", "\npublic_url: ${URL}", "line 2: the environment variable URL is not set"],
  ])("names %s", (_, text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  test("reads an empty file, empty sections, a byte-order mark and CRLF as a clean file", () => {
    expect(parse("\uFEFFparties:\r\npairs:\r\n  # none yet\r\n")).toEqual(parse(""));
  });

  test("never reads a variable's value as YAML", () => {
    const config = parse(`parties: {a: {model: "$\{MODEL}"}}`, { MODEL: "x, kind: human} # " });
    expect(config.parties.a).toEqual({ model: "x, kind: human} #", match: [] });
  });
});

describe("pairs", () => {
  test("pool by the party's own name first, then by the first pattern that fits", () => {
    const partyFor = partyNamer(parse('parties: {bots: {match: ["bot-*", "a.b"]}, bot-7: {}, rest: {match: "*/?"}}'));
    const names = ["bot-1", "bot-7", "bot-x/y", "org/x", "axb", "constructor"];
    expect(names.map(partyFor)).toEqual(["bots", "bot-7", "bots", "rest", "axb", "constructor"]);
  });

  test("use the defaults until their own first dated claim", () => {
    const config = parse(`
defaults: {claims: {error_rate: 0.1, catch_rate: 0.5}}
pairs:
  - maker: a
    checker: b
    claims: [{from: 2026-08-01, error_rate: 0.3, catch_rate: 0.5}, {from: 2026-07-01, error_rate: 0.2, catch_rate: 0.5}]
  - {maker: a, checker: c, claims: {error_rate: 0.4, catch_rate: 0.5}}`);
    const errorRates = (checker) =>
      ["2026-06-30", "2026-07-01", "2026-08-01"].map(
        (day) => claimOn(settingsOf(config, { maker: "a", checker }).claims, day).error_rate,
      );
    expect(["b", "c", "d"].map(errorRates)).toEqual([
      [0.1, 0.2, 0.3],
      [0.4, 0.4, 0.4],
      [0.1, 0.1, 0.1],
    ]);
  });
});

describe("the config in force", () => {
  test("is recorded once for each distinct version", () => {
    const store = tempStore("timezone: Europe/Berlin");
    for (const text of ["# a comment\ntimezone: Europe/Berlin", "timezone: UTC", "timezone: UTC"]) {
      writeConfig(store, text);
    }
    expect(readEvents(store.db, configEvent).map(({ data }) => data.settings.timezone)).toEqual([
      "Europe/Berlin",
      "UTC",
    ]);
  });

  test("stays the last good one while the file is broken, across a restart", () => {
    const store = tempStore("timezone: Europe/Berlin");
    writeConfig(store, "timezone: [");
    const restarted = openStore({ data: store.dir });
    onTestFinished(() => restarted.close());
    for (const opened of [store, restarted]) {
      expect(opened.config().timezone).toBe("Europe/Berlin");
      expect(opened.configProblem()).toMatch(/line 1/);
    }
    writeConfig(store, "timezone: UTC");
    expect([store.config().timezone, store.configProblem()]).toEqual(["UTC", null]);
  });

  test("is recorded with no secret, and with addresses only where they can be erased", () => {
    vi.stubEnv("TEST_SMTP", "smtp://me:from-environment@127.0.0.1:1");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { db } = tempStore(`
gate:
  owner_addresses: [me@example.com]
  transports:
    email: {smtp: "$\{TEST_SMTP}", from: me@example.com}
    chat: {webhook: "http://127.0.0.1:1/in-the-url"}`);
    const { leaf, text } = db.$client.prepare("SELECT leaf, text FROM ledger").get();
    expect(leaf + text).not.toMatch(/from-environment|in-the-url/);
    expect(leaf).not.toContain("me@example.com");
    expect(text).toContain("me@example.com");
  });
});

test("reading the config writes nothing, and an edit is in force from the next sync", () => {
  const store = tempStore("timezone: Europe/Berlin");
  writeFileSync(store.configFile, "timezone: Asia/Tokyo");
  const other = openStore({ data: store.dir });
  other.db.$client.pragma("query_only = ON");
  expect([other.config().timezone, other.configProblem()]).toEqual(["Asia/Tokyo", null]);
  other.close();

  expect([store.config().timezone, ledgerSize(store.db)]).toEqual(["Europe/Berlin", 1]);
  store.syncConfig(Date.now());
  expect([store.config().timezone, ledgerSize(store.db)]).toEqual(["Asia/Tokyo", 2]);
});
