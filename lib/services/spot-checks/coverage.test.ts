import { expect, test } from "vitest";
import { tempStore } from "@/test/support/store";
import { JUDGES, twelveWeeksOfSpotChecks } from "@/test/support/three-judges";

test("with three judges of the same work, default samples cover each one's catch rate, and a panel gives the same figures", () => {
  const covered = Array.from({ length: 20 }, (_, seed) => {
    const { pairs, panels } = twelveWeeksOfSpotChecks(tempStore(), seed, 200);
    const onPairs = Object.fromEntries(pairs.map(({ checker, current }) => [checker, current.labels.catch]));
    expect(Object.fromEntries(panels[0].seats.map((seat) => [seat.checker, seat.catch]))).toEqual(onPairs);
    return Object.entries(JUDGES).map(
      ([judge, truth]) => onPairs[judge]?.low <= truth && truth <= onPairs[judge]?.high,
    );
  }).flat();
  expect(covered.filter(Boolean).length / covered.length).toBeGreaterThanOrEqual(0.9);
}, 120_000);
