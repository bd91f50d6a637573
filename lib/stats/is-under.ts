const TOLERANCE = 1e-12;

/**
 * `value < limit`, ignoring the last bits of floating point. Claims of 5% and 80% multiply to 0.04000000000000001,
 * and 4 disagreements in 100 are not under that floor.
 */
export function isUnder(value: number, limit: number): boolean {
  return value < limit - Math.abs(limit) * TOLERANCE;
}
