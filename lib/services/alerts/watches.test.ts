import { describe, expect, it } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { approvalEvent, gateEvent, scanEvent } from "@/lib/model/events/gate";
import { lastVerificationNote } from "@/lib/services/proof/checkpoint";
import { append } from "@/lib/store/ledger/append";
import { retract } from "@/lib/store/ledger/retract";
import { readAlerts } from "@/lib/store/queries/alerts";
import type { Store } from "@/lib/store/store";
import { alertingStore } from "@/test/support/alerting-store";
import { writeConfig } from "@/test/support/store";
import { approvingAll, verdicts } from "@/test/support/verdicts";
import { lastPassNote } from "./pass-notes";

const pair = { maker: "drafter", checker: "judge" };

describe("silence", () => {
  it("is missed after seven days in a configured pair, and never in one that was only found", () => {
    const { store, load, pass } = alertingStore({ pairs: [pair] });
    load({ day: "2026-03-02", approve: 5 }, { day: "2026-03-02", approve: 5, maker: "stray" });
    expect(pass("2026-03-08")).toEqual([]);
    expect(pass("2026-03-09")).toEqual(["opened pair_silent drafter → judge"]);
    expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain("It has decided nothing since 2 Mar 2026");
    load({ day: "2026-03-10", approve: 1 });
    expect(pass("2026-03-10")).toEqual(["recovered pair_silent drafter → judge"]);
  });

  it.each([[[{ ...pair, silent_after: "30d" }]], [[]]])("is not cured by editing the config to %j", (pairs) => {
    const { store, load, pass } = alertingStore({ pairs: [{ ...pair, silent_after: "2h" }] });
    load({ day: "2026-03-02", approve: 5 });
    expect(pass("2026-03-02")).toHaveLength(1);
    writeConfig(store, { pairs });
    expect(pass("2026-03-02")).toEqual(["withdrawn pair_silent drafter → judge"]);
  });

  it("counts from the config for what was never heard from", () => {
    const { pass } = alertingStore({ pairs: [pair], panels: { board: { seats: ["a", "b"], needs: 2 } } });
    expect(pass(Date.now() + 6 * DAY_MS)).toEqual([]);
    expect(pass(Date.now() + 8 * DAY_MS)).toEqual(["opened pair_silent drafter → judge", "opened panel_silent board"]);
  });

  it("is missed in a declared panel's seat while the other seats vote", () => {
    const { load, pass } = alertingStore({ panels: { board: { seats: ["a", "b", "z"], needs: 2 } } });
    const votes = (day, seats) => seats.map((checker) => ({ day, checker, proposal: day, approve: 1 }));
    load(...votes("2026-03-02", ["a", "b", "z"]), ...votes("2026-03-20", ["a", "b"]));
    expect(pass("2026-03-20")).toEqual(["opened pair_silent drafter → z"]);
    load(...votes("2026-03-21", ["a", "b", "z"]));
    expect(pass("2026-03-21")).toEqual(["recovered pair_silent drafter → z"]);
  });

  it("pages for a source, and not for each pair that it fed", () => {
    const { store, pass } = alertingStore({ pairs: [pair], sources: { app: {}, archive: { silent_after: "999w" } } });
    append(store.db, verdicts({ day: "2026-03-02", approve: 5 }), { source: "app" });
    append(store.db, verdicts({ day: "2026-01-01", approve: 5 }), { source: "archive" });
    expect(pass("2026-03-10")).toEqual(["opened source_silent app"]);
    append(store.db, verdicts({ day: "2026-03-11", approve: 5, maker: "other" }), { source: "app" });
    expect(pass("2026-03-11")).toEqual(["recovered source_silent app", "opened pair_silent drafter → judge"]);
  });
});

describe("errors", () => {
  it("page on the day that a checker goes down, however good its week, and need answers to recover", () => {
    const { load, pass } = alertingStore({});
    load({ day: "2026-03-02", approve: 500 }, { day: "2026-03-03", error: 4 });
    expect(pass("2026-03-03")).toEqual([]);
    load({ day: "2026-03-03", error: 20, approve: 2 });
    expect(pass("2026-03-03")).toEqual(["opened mostly_undecided drafter → judge"]);
    expect(pass("2026-04-01")).toEqual([]);
    load({ day: "2026-04-02", approve: 12, error: 8 });
    expect(pass("2026-04-02")).toEqual([]);
    load({ day: "2026-04-03", approve: 30, error: 1 });
    expect(pass("2026-04-03")).toEqual(["recovered mostly_undecided drafter → judge"]);
  });

  it("on one maker's work are not hidden by another's", () => {
    const { load, pass } = alertingStore({});
    load({ day: "2026-03-02", approve: 500 }, { day: "2026-03-02", maker: "long-form", error: 30 });
    expect(pass("2026-03-02")).toEqual(["opened mostly_undecided long-form → judge"]);
  });
});

it("a checker that rejects everything has not recovered while it rejects nearly everything", () => {
  const { load, pass } = alertingStore({});
  load({ day: "2026-03-02", reject: 100 });
  expect(pass("2026-03-02")).toEqual(["opened rejects_everything drafter → judge"]);
  load({ day: "2026-03-03", approve: 10, reject: 490 });
  expect(pass("2026-03-03")).toEqual([]);
  load({ day: "2026-03-04", approve: 90, reject: 10 });
  expect(pass("2026-03-04")).toEqual(["recovered rejects_everything drafter → judge"]);
});

describe("findings", () => {
  const start = Date.parse("2026-03-02T12:00:00Z");
  const day = (count: number) => start + count * DAY_MS;
  const replayed = "token_replayed mail";

  function useToken({ db }: Store, at: number, times: number, recorded = at) {
    const token = { gate: "mail", token_id: `t${at}`, content_hash: "h" };
    const allow = gateEvent.create(at, { ...token, decision: "allow", external: true });
    const events = [approvalEvent.create(at - 1000, token), ...Array.from({ length: times }, () => allow)];
    append(db, events, { import: `imp_${at}` }, recorded);
  }

  it("page once settled, are told again when they recur, and lapse only on checked events", () => {
    const { store, pass } = alertingStore({});
    useToken(store, start, 2);
    expect(pass(start + 60_000)).toEqual([]);
    expect(pass(start + 300_000)).toEqual([`opened ${replayed}`]);
    useToken(store, day(2), 2);
    for (const when of [day(2.1), day(4), day(5)]) pass(when);
    expect(readAlerts(store.db)[0]?.events.map(({ data }) => data.outcome)).toEqual(["opened", "repeated"]);
    expect(pass(day(30))).toEqual([]);
    useToken(store, day(31), 1);
    expect(pass(day(31.1))).toEqual([`lapsed ${replayed}`]);
  });

  it("from old history page nobody, unless they came while no pass ran", () => {
    const { store, pass } = alertingStore({});
    useToken(store, start, 2, day(40));
    expect(pass(day(41))).toEqual([]);
    lastPassNote.set(store.db, day(-1));
    expect(pass(day(41))).toEqual([`opened ${replayed}`]);
  });

  it("are withdrawn with their import", () => {
    const { store, pass } = alertingStore({});
    useToken(store, start, 2);
    pass(day(0.1));
    retract(store.db, { import: `imp_${start}`, reason: "a test log" }, day(0.2));
    expect(pass(day(0.3))).toEqual([`withdrawn ${replayed}`]);
  });

  it("of a scan are told once, and recover with a clean scan", () => {
    const { store, pass } = alertingStore({});
    const changes = (["findings", "findings", "findings", "clean"] as const).flatMap((result, n) => {
      append(store.db, [scanEvent.create(day(n), { result })], {}, day(n));
      return pass(day(n + 0.1));
    });
    expect(changes).toEqual(["opened scan_failed scan", "recovered scan_failed scan"]);
    expect(readAlerts(store.db)[0]?.events).toHaveLength(2);
  });
});

describe("Dissent itself", () => {
  it("keeps watching by the last good config while the file is broken", () => {
    const { store, load, pass } = alertingStore();
    writeConfig(store, "timezon: UTC\n");
    load(...approvingAll("2026-03-02"));
    expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → judge", "opened config_unreadable config"]);
    writeConfig(store, {});
    expect(pass("2026-03-03")).toContain("recovered config_unreadable config");
  });

  it("alerts while the last verification failed", () => {
    const { store, pass } = alertingStore();
    const verified = { at: 0, events: 3, checked: [], not_checked: [] };
    const problems = [{ code: "event_changed" as const, event: 2, message: "Event 2 was changed." }];
    lastVerificationNote.set(store.db, { ...verified, ok: false, problems });
    expect(pass("2026-03-03")).toEqual(["opened verification_failed ledger"]);
    lastVerificationNote.set(store.db, { ...verified, ok: true, problems: [] });
    expect(pass("2026-03-03")).toEqual(["recovered verification_failed ledger"]);
  });
});
