import type { Random } from "@/lib/stats/random";

/** Makes one stream's daily rate of disagreement, as a multiple of its mean. Day 0 is a Monday. */
export type Variation = (random: Random) => (day: number) => number;

export const steady: Variation = () => () => 1;

/** `spread` is the standard deviation as a share of the mean. `correlation` is between the logs of neighbouring days. */
export function logNormal(spread: number, correlation = 0): Variation {
  const variance = Math.log1p(spread ** 2);
  return (random) => {
    let level = normal(random);
    return () => {
      level = correlation * level + Math.sqrt(1 - correlation ** 2) * normal(random);
      return Math.exp(Math.sqrt(variance) * level - variance / 2);
    };
  };
}

/** The gamma law with a spread of 100%. */
export const exponential: Variation = (random) => () => -Math.log(1 - random());

export function withWeekends(share: number, variation: Variation): Variation {
  return (random) => {
    const multipleOn = variation(random);
    return (day) => multipleOn(day) * (day % 7 >= 5 ? share : (7 - 2 * share) / 5);
  };
}

/** Exact, by skipping from one disagreement to the next. */
export function binomial(n: number, rate: number, random: Random): number {
  if (rate === 0) return 0;
  const logPass = Math.log1p(-Math.min(rate, 0.99));
  let k = -1;
  for (let trial = 0; trial <= n; k++) trial += 1 + Math.floor(Math.log(1 - random()) / logPass);
  return k;
}

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
