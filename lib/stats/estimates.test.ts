import fc from "fast-check";
import { describe, expect, it } from "vitest";
import vectors from "@/test/vectors/corrected-error.json";
import { correctedError, expectedEscapes } from "./corrected-error";
import { jointMiss } from "./joint-miss";
import { labelCatch, plainStratum } from "./label-catch";
import { seededRandom } from "./random";

const RUNS = 2000;

function draw(n, p, random) {
  let k = 0;
  for (let i = 0; i < n; i++) if (random() < p) k++;
  return { k, n };
}

function coverage(intervals, truth) {
  const given = intervals.filter(Boolean);
  expect(given.length).toBeGreaterThan(RUNS * 0.9);
  return given.filter(({ low, high }) => low <= truth && truth <= high).length / given.length;
}

describe("correctedError", () => {
  it.each(vectors)("matches the vector for $disagreed of $decided", (v) => {
    const { estimate } = correctedError({
      live: { k: v.disagreed, n: v.decided },
      bad: { k: v.caught, n: v.bad },
      good: { k: v.false_rejections, n: v.good },
    });
    for (const key of ["rate", "low", "high"]) expect(estimate[key]).toBeCloseTo(v[key], 6);
  });

  it.each([
    [0.05, 0.8, 0.02, 50],
    [0.1, 0.7, 0.05, 20],
    [0.3, 0.7, 0.2, 200],
    [0.2, 0.5, 0.1, 50],
  ])("covers an error rate of %d (catch %d, false rejections %d, %d canaries)", (e, c, g, n) => {
    const random = seededRandom(`corrected ${e}`);
    const run = () =>
      correctedError({
        live: draw(1000, e * c + (1 - e) * g, random),
        bad: draw(n, c, random),
        good: draw(n, g, random),
      });
    const covered = coverage(
      Array.from({ length: RUNS }, () => run().estimate),
      e,
    );
    expect(covered).toBeGreaterThanOrEqual(0.93);
  });

  it.each([
    [{ k: 15, n: 19 }, { k: 0, n: 50 }, /answered 19 and 50/],
    [{ k: 12, n: 50 }, { k: 10, n: 50 }, /say nothing/],
    [{ k: 45, n: 50 }, { k: 20, n: 50 }, /too differently/],
  ])("says why it gives no estimate for %o and %o", (bad, good, why) => {
    const result = correctedError({ live: { k: 50, n: 1000 }, bad, good });
    expect(result).toEqual({ estimate: null, why_not: expect.stringMatching(why) });
  });

  it("expects the uncaught share of errors to escape", () => {
    expect(expectedEscapes(1000, 0.05, 0.8)).toBeCloseTo(10);
  });
});

describe("labelCatch", () => {
  const fromCells = ({ decided, disagreed, caught, falseRejections, missed, passed }) =>
    labelCatch([
      plainStratum(true, disagreed, caught, falseRejections),
      plainStratum(false, decided - disagreed, missed, passed),
    ]);
  const sample = { decided: 10_000, disagreed: 200, caught: 40, falseRejections: 10, missed: 4, passed: 46 };

  it("weights each sample by how common its verdict is", () => {
    expect(fromCells(sample)).toMatchObject({
      method: "stratified",
      catch: { rate: expect.closeTo(160 / 944) },
      error: { rate: expect.closeTo(0.0944, 6) },
      false_rejection: { rate: expect.closeTo(40 / 9056, 6) },
    });
  });

  it("withholds what the labels cannot show", () => {
    expect(fromCells({ ...sample, missed: 0 }).catch.rate).toBeNull();
    expect(fromCells({ ...sample, missed: 0, caught: 0 }).catch).toBeNull();
    expect(fromCells({ ...sample, passed: 3 })).toMatchObject({
      catch: null,
      why_not: expect.stringMatching(/3 more approvals/),
    });
  });

  it("covers the truth when rejections are labelled far more often", () => {
    const random = seededRandom("labels");
    const [e, c, g] = [0.1, 0.2, 0.02];
    const d = e * c + (1 - e) * g;
    const runs = Array.from({ length: RUNS }, () => {
      const [caught, missed] = [draw(50, (e * c) / d, random).k, draw(100, (e * (1 - c)) / (1 - d), random).k];
      const disagreed = draw(3000, d, random).k;
      return fromCells({
        decided: 3000,
        disagreed,
        caught,
        missed,
        falseRejections: 50 - caught,
        passed: 100 - missed,
      });
    });
    for (const [key, truth] of Object.entries({ catch: c, error: e, false_rejection: g })) {
      const covered = coverage(
        runs.map((run) => run[key]),
        truth,
      );
      expect(covered).toBeGreaterThan(0.92);
    }
  });

  it("keeps every point inside an interval inside 0 to 1", () => {
    const cells = fc.array(fc.nat(30), { minLength: 6, maxLength: 6 });
    const property = fc.property(cells, ([caught, missed, falseRejections, passed, rejected, approved]) => {
      const disagreed = caught + falseRejections + rejected;
      const decided = disagreed + missed + passed + approved;
      const result = fromCells({ decided, disagreed, caught, missed, falseRejections, passed });
      return [result.catch, result.error, result.false_rejection]
        .filter(Boolean)
        .every(({ rate, low, high }) => low >= 0 && low <= (rate ?? low) && (rate ?? low) <= high && high <= 1);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

it.each([
  [25, [50, 50], 25, 2],
  [50, [50, 50], 25, 1],
  [0, [50, 50], 25, null],
  [0, [0, 50], 0, null],
  [100, [100, 100], 100, null],
])("jointMiss: of 100, all miss %d and each %o", (missedByAll, missedByEach, expected, effective) => {
  expect(jointMiss({ bad: 100, missedByAll, missedByEach })).toEqual({
    expected: expect.closeTo(expected),
    effective_checkers: effective && expect.closeTo(effective),
  });
});
