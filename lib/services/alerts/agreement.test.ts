import fc from "fast-check";
import { expect, test } from "vitest";
import { lastDays } from "@/lib/base/window";
import { STATES } from "@/lib/model/catalogue/states";
import { weeklyDigest } from "@/lib/services/review/digest";
import { buildReview } from "@/lib/services/review/review";
import { append } from "@/lib/store/ledger/append";
import { CLAIMED, FATES, storeHistory } from "@/test/support/histories";
import { reportOf, tempStore, writeConfig } from "@/test/support/store";
import { verdicts } from "@/test/support/verdicts";
import { evaluate } from "./evaluate";
import { metrics } from "./metrics";
import { alertView } from "./view";

const PAIR = { maker: "drafter", checker: "judge" };

const history = fc.record({
  lastDay: fc.constantFrom("2026-06-08", "2026-06-10", "2026-06-14"),
  days: fc.integer({ min: 18, max: 45 }),
  soundDays: fc.integer({ min: 25, max: 50 }),
  perDay: fc.integer({ min: 40, max: 70 }),
  seed: fc.nat(),
});
const windowLengths = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 3, maxLength: 3 });

test.each(Object.keys(FATES))(
  "the report, the review and the alerts agree on a checker whose fate is %s",
  (fate) => {
    const property = fc.property(history, windowLengths, (generated, lengths) => {
      const { lastDay } = generated;
      const now = Date.parse(`${lastDay}T18:00:00Z`);
      const store = tempStore();
      writeConfig(store, { pairs: [{ ...PAIR, claims: FATES[fate].claims === false ? undefined : CLAIMED }] }, 0);
      storeHistory(store, PAIR, { fate, ...generated });

      const reports = [{}, ...[1, 7, ...lengths].map((length) => lastDays(length, lastDay))].map((window) =>
        reportOf(store, window, now),
      );
      const { state } = reports[0].pairs[0];
      const { severity, title } = STATES[state];
      expect(FATES[fate].states).toContain(state);
      expect(severity === "good").toBe(fate === "healthy");
      expect(reports.map(({ pairs }) => pairs[0].state)).toEqual(reports.map(() => state));

      const alerts = evaluate(store, now).open.map(alertView);
      const isRaised = ["critical", "serious", "warning"].includes(severity);
      expect(alerts.map((alert) => [alert.state, alert.severity])).toEqual(
        isRaised ? [[state, expect.any(String)]] : [],
      );
      expect(evaluate(store, now + 1).opened).toEqual([]);

      const { items, rest, checkers } = buildReview(store.db, store.config(), undefined, now);
      const raised = items.flatMap(({ entries }) => entries).flatMap(({ pair }) => pair ?? []);
      expect([...raised, ...rest.sound, ...rest.untested, ...rest.tooFew].map((pair) => pair.state)).toEqual([state]);
      expect(checkers.flatMap(({ rows }) => rows.map((row) => [row.state, Boolean(row.since ?? row.found)]))).toEqual([
        [state, isRaised],
      ]);
      expect(items.flatMap(({ entries }) => entries.map((entry) => entry.title))).toEqual(
        expect.arrayContaining(alerts.map((alert) => alert.title)),
      );
      expect(metrics(store, now)).toContain(`state="${state}"`);
      const digest = weeklyDigest(store.db, reportOf(store, lastDays(7, lastDay), now)).lines.join("\n");
      expect(digest.includes(`drafter → judge: ${title.toLowerCase()}`)).toBe(isRaised);
    });
    fc.assert(property, { seed: 12, numRuns: Number(process.env.RUNS ?? 3), endOnFailure: true });
  },
  600_000,
);

test("one broken judge of 500 makers is one alert and one item", () => {
  const store = tempStore(JSON.stringify({ defaults: { claims: CLAIMED } }));
  const day = "2026-06-14";
  append(store.db, Array.from({ length: 500 }, (_, n) => verdicts({ day, maker: `m${n}`, error: 20 })).flat());
  const now = Date.parse(`${day}T18:00:00Z`);
  expect(evaluate(store, now).opened.map(alertView)).toMatchObject([
    { checker: "judge", state: "undecided", makers: { length: 500 } },
  ]);
  expect(buildReview(store.db, store.config(), undefined, now).items).toHaveLength(1);
});
