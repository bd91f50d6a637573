import { afterEach, expect, test, vi } from "vitest";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";
import { opened } from "@/test/support/evidence";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";

const noon = (day) => Date.parse(`2026-06-${day}T12:00:00Z`);
const claim = (error, from) => `{ error_rate: ${error}, catch_rate: 0.5${from ? `, from: 2026-06-${from}` : ""} }`;
const claiming = (...claims) => `pairs: [{ maker: m, checker: c, claims: [${claims}] }]`;
const [HEALTHY, IN_BREACH] = [90, 0];

afterEach(() => vi.restoreAllMocks());

/** 600 verdicts from the 1st to the 6th under a floor of 10%, then an edit on the 10th. */
function edited(rejections, after, before = claiming(claim(0.2))) {
  const clock = vi.spyOn(Date, "now").mockReturnValue(noon("01"));
  const store = tempStore(before);
  const log = Array.from({ length: 600 }, (_, n) => n).flatMap((n) =>
    ["c", "d"].map((checker) => ({
      maker: "m",
      checker,
      proposal: `p${n}`,
      verdict: n < rejections ? "reject" : "approve",
    })),
  );
  append(
    store.db,
    log.map((data, n) => verdictEvent.create(noon(`0${1 + (Math.floor(n / 2) % 6)}`), data)),
  );
  clock.mockReturnValue(noon("10"));
  writeConfig(store, after);
  return store;
}

const lowered = (store, window = {}) => reportOf(store, window).findings.filter(({ kind }) => kind === "floor_lowered");

test.each([
  ["lowered for all history", HEALTHY, claiming(claim(0.1)), "warning"],
  ["lowered from a past day", HEALTHY, claiming(claim(0.2), claim(0.1, "02")), "warning"],
  ["dropped", HEALTHY, "timezone: UTC", "warning"],
  [
    "pooled away into a party with no claims",
    HEALTHY,
    `${claiming(claim(0.2))}\nparties: { x: { match: m } }`,
    "warning",
  ],
  ["lowered from today in a breach", IN_BREACH, claiming(claim(0.2), claim(0.1, "10")), "serious"],
  ["lowered from tomorrow in a breach", IN_BREACH, claiming(claim(0.2), claim(0.1, "11")), "serious"],
  ["dropped in a breach", IN_BREACH, "timezone: UTC", "serious"],
  ["lowered from today", HEALTHY, claiming(claim(0.2), claim(0.1, "10")), undefined],
  ["lowered for past days with no verdicts", HEALTHY, claiming(claim(0.2), claim(0.1, "08")), undefined],
  ["raised in a breach", IN_BREACH, claiming(claim(0.3)), undefined],
  ["moved to the defaults", IN_BREACH, `defaults: { claims: ${claim(0.2)} }`, undefined],
])("a floor %s", (_name, rejections, after, severity) => {
  const store = edited(rejections, after);
  const findings = lowered(store);
  expect(findings.map((finding) => [finding.subject, finding.severity])).toEqual(severity ? [["m → c", severity]] : []);
  for (const { evidence, count } of findings) expect(opened(store, evidence)).toBe(count);
});

test("it shows in the week of the edit and in the week that it rewrote, and in no other", () => {
  const store = edited(IN_BREACH, claiming(claim(0.01)));
  const weeks = ["01", "08", "15"].map((day) => ({
    from: `2026-06-${day}`,
    to: `2026-06-${Number(day) + 6}`.replace(/-(\d)$/, "-0$1"),
  }));
  expect(weeks.map((week) => lowered(store, week).length)).toEqual([1, 1, 0]);
  expect(lowered(store)[0].summary).toContain(
    "On 10 Jun 2026 its floor of 10% was lowered to 0.5%, while its alarm was open and for 6 days already past.",
  );
});

test("dissolving a panel drops its floor", () => {
  const store = edited(
    IN_BREACH,
    "timezone: UTC",
    `panels: { board: { seats: [c, d], needs: 2, claims: ${claim(0.2)} } }`,
  );
  expect(lowered(store).map(({ subject }) => subject)).toEqual(["m → board"]);
});

test("correcting a mistyped claim on the same day lowers nothing", () => {
  const store = edited(HEALTHY, claiming(claim(0.9)));
  writeConfig(store, claiming(claim(0.2)));
  expect(lowered(store)).toEqual([]);
});
