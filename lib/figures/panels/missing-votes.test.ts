import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/days";

import { labelEvent, verdictEvent } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";
import { opened } from "@/test/support/evidence";
import { reportOf, tempStore } from "@/test/support/store";

const START = Date.parse("2026-06-01T09:00:00Z");
const WEEK = { from: "2026-06-01", to: "2026-06-07" };
const BOARD = "panels: { board: { seats: [a, b], needs: 2, claims: { error_rate: 0.1, catch_rate: 0.8 } } }";
const WORDS = { y: "approve", n: "reject" };

/** `{ "n-": 3 }` is three proposals that a rejected and b never voted on. */
const votes = (casts, { day = 0, maker = "m" } = {}) =>
  Object.entries(casts).flatMap(([cast, times]) =>
    Array.from({ length: times }, (_, n) => `${maker}${day}${cast}${n}`).flatMap((proposal) =>
      ["a", "b"].flatMap((checker, seat) => {
        const verdict = WORDS[cast[seat]];
        return verdict ? verdictEvent.create(START + day * DAY_MS + seat, { maker, checker, proposal, verdict }) : [];
      }),
    ),
  );
const storeWith = (events) => {
  const store = tempStore(BOARD);
  append(store.db, events);
  return store;
};
const boardIn = (store, window = WEEK) => reportOf(store, window).pairs.find(({ checker }) => checker === "board");

test("a panel with a seat that never voted is mostly undecided, and the seat is named", () => {
  const store = storeWith(votes({ "y-": 105, "n-": 15 }));
  expect(boardIn(store).verdicts).toEqual({ decided: 0, disagreed: 0, undecided: 120 });
  expect(boardIn(store).state).toBe("undecided");
  expect(boardIn(store).recent.seats).toContainEqual({ checker: "b", state: "silent" });
});

test("one seat's other work is not before a panel whose seats share some", () => {
  const store = storeWith([...votes({ yy: 1 }), ...votes({ "y-": 5 }, { maker: "other" })]);
  const boards = reportOf(store, WEEK).pairs.filter(({ checker }) => checker === "board");
  expect(boards.map(({ maker }) => maker)).toEqual(["m"]);
});

test("vetoes are undecided on a day of mostly missing votes, in any order, and each count opens its events", () => {
  const log = [
    ...votes({ "y-": 50, "n-": 5, yy: 9, ny: 1 }),
    ...votes({ yy: 8, "n-": 2 }, { day: 1 }),
    ...["m0n-0", "m1n-0"].map((proposal) => labelEvent.create(START, { proposal, truth: "bad" })),
  ];
  const backwards = storeWith([]);
  for (const event of log.toReversed()) append(backwards.db, [event]);
  for (const store of [storeWith(log), backwards]) {
    expect(boardIn(store)).toMatchObject({
      verdicts: { decided: 20, disagreed: 3, undecided: 55 },
      labels: { caught: 1 },
    });
    const counts = ["decided", "disagreed", "undecided", "caught"].map((counted) =>
      opened(store, { maker: "m", checker: "board", counted, ...WEEK }),
    );
    expect(counts).toEqual([20, 3, 55, 1]);
  }
});

test("a panel that stops asking once the outcome is certain is counted in full", () => {
  const board = boardIn(storeWith(votes({ yy: 80, "n-": 15, yn: 5 })));
  expect(board).toMatchObject({ status: "ok", verdicts: { decided: 100, disagreed: 20, undecided: 0 } });
});

test("a seat whose log starts six weeks late causes no drop in disagreement", () => {
  const days = Array.from({ length: 49 }, (_, day) =>
    votes(day < 42 ? { "y-": 18, "n-": 2 } : { yy: 18, ny: 2 }, { day }),
  );
  const { pairs, findings } = reportOf(storeWith(days.flat()), { from: WEEK.from, to: "2026-07-19" });
  expect(pairs.find(({ checker }) => checker === "board").disagreement.rate).toBeCloseTo(0.1);
  expect(findings.map(({ kind }) => kind)).not.toContain("disagreement_dropped");
});

test.each([
  [{ yy: 110, "n-": 12, "y-": 78 }, "insufficient"],
  [{ yy: 40, nn: 40, "y-": 120 }, "insufficient"],
  [{ yy: 110, "n-": 16, "y-": 74 }, "ok"],
])("does not clear its floor by leaving open proposals out: %j is %s", (casts, status) => {
  const store = storeWith([...votes(casts), ...votes(casts, { maker: "other" })]);
  const { checkers } = reportOf(store, WEEK);
  expect([boardIn(store).status, checkers.find(({ checker }) => checker === "board").status]).toEqual([status, status]);
});
