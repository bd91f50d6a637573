import { expect, it } from "vitest";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { append } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { retract } from "@/lib/store/ledger/retract";
import { readAlerts } from "@/lib/store/queries/alerts";
import { alertingStore } from "@/test/support/alerting-store";
import { DEFAULTS } from "@/test/support/alerts";
import { writeConfig } from "@/test/support/store";
import { verdicts } from "@/test/support/verdicts";
import { dismissAlert } from "./evaluate";

const stamp = { day: "2026-03-02", approve: 400 };
const healthy = { day: "2026-03-05", approve: 80, reject: 20 };

it("tells of a breach once, with its figures, and of its recovery once", () => {
  const { store, load, pass } = alertingStore();
  load({ ...healthy, day: "2026-03-01" }, stamp);
  expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → judge"]);
  expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain("0 of 400 proposals (0%), against a floor of 4%");
  rebuild(store.db);
  expect(pass("2026-03-04")).toEqual([]);
  load(healthy);
  expect(pass("2026-03-05")).toEqual(["recovered floor_breach drafter → judge"]);
  expect(pass("2026-03-06")).toEqual([]);
});

it("names the change of model that came before a breach", () => {
  const { store, load, pass } = alertingStore();
  load({ ...healthy, day: "2026-03-01", checker_model: "large" }, { ...stamp, checker_model: "small" });
  pass("2026-03-03");
  expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain(
    "2 Mar 2026 the checker changed from large to small",
  );
});

it("keeps a breach open through any silence", () => {
  const { load, pass } = alertingStore();
  load(stamp);
  pass("2026-03-03");
  expect(pass("2027-03-03")).toEqual([]);
});

it("pages nobody for a breach that was over when it was imported", () => {
  const { load, pass } = alertingStore();
  load(stamp, healthy);
  expect(pass("2026-03-06")).toEqual([]);
});

it("lets the day end before it takes back an alarm that opened on part of it", () => {
  const { load, pass } = alertingStore();
  load(stamp);
  pass(stamp.day);
  load({ day: stamp.day, reject: 40 });
  expect(pass(stamp.day)).toEqual([]);
  expect(pass("2026-03-03")).toEqual(["withdrawn floor_breach drafter → judge"]);
});

const lower = { error_rate: 0.001, catch_rate: 0.5 };
const higher = { error_rate: 0.2, catch_rate: 0.8 };
it.each([
  ["removed", undefined],
  ["rewritten", lower],
  ["lowered from a day", [DEFAULTS.claims, { from: "2026-03-04", ...lower }]],
  [
    "raised and put back",
    [DEFAULTS.claims, { from: "2026-03-03", ...higher }, { from: "2026-03-04", ...DEFAULTS.claims }],
  ],
])("does not call it a recovery when the claims are %s", (_name, claims) => {
  const { store, load, pass } = alertingStore();
  load(stamp);
  pass("2026-03-03");
  load({ day: "2026-03-03", approve: 5 }, { day: "2026-03-04", approve: 5 });
  writeConfig(store, { defaults: { claims } });
  expect(pass("2026-03-05")).toEqual(["withdrawn floor_breach drafter → judge"]);
});

it("nor when the import is retracted", () => {
  const { store, pass } = alertingStore();
  append(store.db, verdicts(stamp), { import: "imp_1" });
  pass("2026-03-03");
  retract(store.db, { import: "imp_1", reason: "wrong file" }, Date.now());
  expect(pass("2026-03-03")).toEqual(["withdrawn floor_breach drafter → judge"]);
});

it("holds the page for min_days whole days", () => {
  const { load, pass } = alertingStore({ defaults: { ...DEFAULTS, min_days: 1 } });
  load(stamp);
  expect(["2026-03-02", "2026-03-03", "2026-03-04"].map((day) => pass(day).length)).toEqual([0, 0, 1]);
});

it("pages for a checker whose pairs are each too small, and not again as they follow", () => {
  const { load, pass } = alertingStore();
  const spread = (day: string, approve: number) =>
    Array.from({ length: 30 }, (_, n) => ({ day, approve, maker: `m${n}` }));
  load(...spread("2026-03-02", 15));
  expect(pass("2026-03-02")).toEqual(["opened checker_breach judge"]);
  load(...spread("2026-03-03", 300));
  expect(pass("2026-03-03")).toEqual([]);
  load({ day: "2026-03-04", maker: "m0", reject: 20 });
  // The pooled row has cleared, which must not hide the pairs that have not.
  expect(pass("2026-03-04")).toHaveLength(1 + 29);
});

it("is not kept from paging for a checker by a pair that was retired in breach", () => {
  const { load, pass } = alertingStore();
  load({ ...stamp, maker: "retired" }, healthy);
  expect(pass("2026-03-05")).toEqual(["opened floor_breach retired → judge"]);
  load(...Array.from({ length: 30 }, (_, n) => ({ day: "2026-03-06", approve: 15, maker: `m${n}` })));
  expect(pass("2026-03-06")).toEqual(["opened checker_breach judge"]);
});

it("pages for the pair, and not for its checker as well", () => {
  const { load, pass } = alertingStore();
  load(stamp, { ...stamp, maker: "other", approve: 3 });
  expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → judge"]);
});

it("pages for a panel that passes everything while its seats disagree", () => {
  const { load, pass } = alertingStore({ defaults: DEFAULTS, panels: { board: { seats: ["a", "b"], needs: 1 } } });
  const votes = Array.from({ length: 400 }, (_, n) => [
    { day: stamp.day, proposal: `p${n}`, checker: "a", [n % 10 === 0 ? "reject" : "approve"]: 1 },
    { day: stamp.day, proposal: `p${n}`, checker: "b", [n % 10 === 1 ? "reject" : "approve"]: 1 },
  ]);
  load(...votes.flat());
  expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → board"]);
});

it("stays quiet once dismissed, until the breach has passed and come back", () => {
  const { store, load, pass } = alertingStore();
  load(stamp);
  pass("2026-03-03");
  const id = readAlerts(store.db)[0]?.id ?? "";
  dismissAlert(store, id, { by: "owner" }, Date.parse("2026-03-03"));
  expect(() => dismissAlert(store, id, { by: "owner" }, 0)).toThrow("closed already");
  expect(pass("2026-03-04")).toEqual([]);
  load(healthy);
  expect(pass("2026-03-05")).toEqual([]);
  load({ ...stamp, day: "2026-03-06" });
  expect(pass("2026-03-06")).toEqual(["opened floor_breach drafter → judge"]);
});

it("pages on a plain week under the floor only with on_below", () => {
  const { store, load, pass } = alertingStore();
  load({ day: "2026-03-02", approve: 97, reject: 3 });
  expect(pass("2026-03-03")).toEqual([]);
  writeConfig(store, { defaults: DEFAULTS, alerts: { on_below: true } });
  expect(pass("2026-03-03")).toEqual(["opened below_floor drafter → judge"]);
  expect(pass("2026-03-20")).toEqual([]);
  load({ ...healthy, day: "2026-03-20" });
  expect(pass("2026-03-20")).toEqual(["recovered below_floor drafter → judge"]);
});

it.each([
  ["recovered", "v1"],
  ["withdrawn", "v2"],
])("opens the catch alarm on missed canaries, which is %s after catches by %s", (resolution, version) => {
  const settings = (version: string) => ({ defaults: DEFAULTS, parties: { judge: { version } } });
  const { store, pass } = alertingStore(settings("v1"));
  const canaries = (day: string, count: number, outcome: "approve" | "reject", checker_version = "v1") =>
    recordDecidedCanaries(
      store.db,
      Array.from({ length: count }, (_, n) => ({
        ...{ maker: "drafter", checker: "judge", truth: "bad" as const, category: "amount", checker_version },
        ...{ at: Date.parse(day), content: `${day} ${n}`, outcome },
      })),
    );
  canaries("2026-02-20", 80, "reject");
  canaries("2026-03-02", 10, "approve");
  expect(pass("2026-03-02")).toEqual(["opened catch_alarm drafter → judge"]);
  expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain("On 2 Mar 2026 it caught 0 of 10 known-bad");
  canaries("2026-03-03", 1, "approve");
  writeConfig(store, settings(version));
  canaries("2026-03-04", 18, "reject", version);
  expect(pass("2026-03-04")).toEqual([`${resolution} catch_alarm drafter → judge`]);
});
