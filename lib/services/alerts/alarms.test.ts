import { expect, it } from "vitest";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { append } from "@/lib/store/ledger/append";
import { rebuild } from "@/lib/store/ledger/rebuild";
import { retract } from "@/lib/store/ledger/retract";
import { readAlerts } from "@/lib/store/queries/alerts";
import { alertingStore } from "@/test/support/alerting-store";
import { DEFAULTS } from "@/test/support/alerts";
import { writeConfig } from "@/test/support/store";
import { approvingAll, verdicts } from "@/test/support/verdicts";
import { dismissAlert } from "./evaluate";
import { alertView } from "./view";

const OPENS = "2026-03-02";
const stamp = approvingAll(OPENS);
const healthy = { day: "2026-03-05", approve: 60, reject: 40 };

it("tells of a breach once, with its figures, and of its recovery once", () => {
  const { store, load, pass } = alertingStore();
  load(...stamp);
  expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → judge"]);
  expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain("0 of 600 proposals (0%), against a floor of 4%");
  rebuild(store.db);
  expect(pass("2026-03-04")).toEqual([]);
  load(healthy);
  expect(pass("2026-03-05")).toEqual(["recovered floor_breach drafter → judge"]);
  expect(pass("2026-03-06")).toEqual([]);
});

it("names the change of model that came before a breach", () => {
  const { store, load, pass } = alertingStore();
  load(
    { day: "2026-02-22", approve: 95, reject: 5, checker_model: "large" },
    ...["2026-02-28", "2026-03-06"].flatMap((day) => approvingAll(day, { checker_model: "small" })),
  );
  pass("2026-03-06");
  expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain(
    "23 Feb 2026 the checker's model changed from large to small",
  );
});

it("keeps a breach open through any silence", () => {
  const { load, pass } = alertingStore();
  load(...stamp);
  pass("2026-03-03");
  expect(pass("2027-03-03")).toEqual([]);
});

it("pages nobody for a breach that was over when it was imported", () => {
  const { load, pass } = alertingStore();
  load(...stamp, healthy);
  expect(pass("2026-03-06")).toEqual([]);
});

it("lets the day end before it takes back an alarm that opened on part of it", () => {
  const { load, pass } = alertingStore();
  load(...stamp);
  pass(OPENS);
  load({ day: OPENS, reject: 40 });
  expect(pass(OPENS)).toEqual([]);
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
  load(...stamp);
  pass("2026-03-03");
  load({ day: "2026-03-03", approve: 5 }, { day: "2026-03-04", approve: 5 });
  writeConfig(store, { defaults: { claims } });
  expect(pass("2026-03-05")).toEqual(["withdrawn floor_breach drafter → judge"]);
});

it("nor when the import is retracted", () => {
  const { store, pass } = alertingStore();
  append(store.db, stamp.flatMap(verdicts), { import: "imp_1" });
  pass("2026-03-03");
  retract(store.db, { import: "imp_1", reason: "wrong file" }, Date.now());
  expect(pass("2026-03-03")).toEqual(["withdrawn floor_breach drafter → judge"]);
});

it("holds the page for min_days whole days", () => {
  const { load, pass } = alertingStore({ defaults: { ...DEFAULTS, min_days: 1 } });
  load(...stamp);
  expect(["2026-03-02", "2026-03-03", "2026-03-04"].map((day) => pass(day).length)).toEqual([0, 0, 1]);
});

const thinPairs = (last: string) =>
  Array.from({ length: 25 }, (_, n) =>
    approvingAll(last, { maker: `m${n}` }).map((batch) => ({ ...batch, approve: 4 })),
  ).flat();

it("pages once for a checker whose pairs are each too small, and not again as they follow", () => {
  const { store, load, pass } = alertingStore();
  load(...thinPairs(OPENS));
  expect(pass(OPENS)).toEqual(["opened checker_breach judge"]);
  load(...["m0", "m1", "m2"].flatMap((maker) => approvingAll("2026-03-08", { maker })));
  expect(pass("2026-03-08")).toEqual([]);
  load({ day: "2026-03-09", maker: "m0", approve: 60, reject: 60 });
  // The pooled row has cleared, which must not hide the pairs that have not.
  expect(pass("2026-03-09")).toEqual([]);
  expect(readAlerts(store.db).map(alertView)).toMatchObject([{ status: "open", makers: ["m1", "m2"] }]);
});

it("tells again of a checker that fails anew, though a pair that was retired in breach keeps its alert open", () => {
  const { store, load, pass } = alertingStore();
  load(...approvingAll(OPENS, { maker: "retired" }), healthy);
  expect(pass("2026-03-05")).toEqual(["opened floor_breach retired → judge"]);
  load(...["2026-03-20", "2026-03-26", "2026-04-01"].flatMap(thinPairs));
  pass("2026-04-01");
  expect(readAlerts(store.db)[0]?.events.map(({ data }) => `${data.outcome} ${data.kind}`)).toEqual([
    "opened floor_breach",
    "repeated checker_breach",
  ]);
});

it("pages for the pair, and not for its checker as well", () => {
  const { load, pass } = alertingStore();
  load(...stamp, { day: OPENS, maker: "other", approve: 3 });
  expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → judge"]);
});

it("pages for a panel that passes everything while its seats disagree", () => {
  const { load, pass } = alertingStore({ defaults: DEFAULTS, panels: { board: { seats: ["a", "b"], needs: 1 } } });
  const votes = stamp.flatMap(({ day }) =>
    Array.from({ length: 100 }, (_, n) => [
      { day, proposal: `${day} ${n}`, checker: "a", [n % 10 === 0 ? "reject" : "approve"]: 1 },
      { day, proposal: `${day} ${n}`, checker: "b", [n % 10 === 1 ? "reject" : "approve"]: 1 },
    ]),
  );
  load(...votes.flat());
  expect(pass("2026-03-03")).toEqual(["opened floor_breach drafter → board"]);
});

it("stays quiet once dismissed, until the breach has passed and come back", () => {
  const { store, load, pass } = alertingStore();
  load(...stamp);
  pass("2026-03-03");
  const id = readAlerts(store.db)[0]?.id ?? "";
  dismissAlert(store, id, { by: "owner" }, Date.parse("2026-03-03"));
  expect(() => dismissAlert(store, id, { by: "owner" }, 0)).toThrow("closed already");
  expect(pass("2026-03-04")).toEqual([]);
  load(healthy);
  expect(pass("2026-03-05")).toEqual([]);
  load(...["2026-03-11", "2026-03-17", "2026-03-23", "2026-03-29"].flatMap((day) => approvingAll(day)));
  expect(pass("2026-03-29")).toEqual(["opened floor_breach drafter → judge"]);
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
  const { store, pass } = alertingStore();
  writeConfig(store, settings("v1"), Date.parse("2026-02-01"));
  const canaries = (
    day: string,
    count: number,
    outcome: "approve" | "reject",
    checker_version = "v1",
    truth: "bad" | "good" = "bad",
  ) =>
    recordDecidedCanaries(
      store.db,
      Array.from({ length: count }, (_, n) => ({
        ...{ maker: "drafter", checker: "judge", truth, category: "amount", checker_version },
        ...{ at: Date.parse(day), content: `${day} ${truth} ${n}`, outcome },
      })),
    );
  canaries("2026-02-20", 80, "reject");
  canaries("2026-03-02", 10, "approve");
  expect(pass("2026-03-02")).toEqual(["opened catch_alarm drafter → judge"]);
  expect(readAlerts(store.db)[0]?.opening.text?.summary).toContain(
    "It caught 0 of 10 known-bad canaries since 2 Mar 2026, and 80 of 80 before",
  );
  canaries("2026-03-03", 1, "approve");
  writeConfig(store, settings(version), Date.parse("2026-03-04"));
  canaries("2026-03-04", 18, "reject", version);
  if (version === "v1") canaries("2026-03-04", 10, "approve", version, "good");
  expect(pass("2026-03-04")).toEqual([`${resolution} catch_alarm drafter → judge`]);
});
