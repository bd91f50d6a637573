/** Longer than any wait for the write lock. A bigger gap is a clock that was set back, which is left as it is. */
export const LONGEST_WAIT_MS = 60_000;

/**
 * `now`, moved just past the events that this one follows. A request reads the clock before it gets the write lock, so
 * without this the log could show a send before its approval, or inside a freeze that had been lifted.
 */
export function laterThan(now: number, ...earlier: (number | undefined)[]): number {
  return Math.max(now, ...earlier.flatMap((at) => (at !== undefined && at < now + LONGEST_WAIT_MS ? at + 1 : [])));
}
