const ALLOWED_FAILURES = 10;
const PERIOD_MS = 60_000;

/**
 * Counts failed logins by address. It answers only failures: agents share the owner's address, and must not be able to
 * lock the owner out by guessing.
 */
export class FailureLimit {
  private periodStart = 0;
  private readonly failures = new Map<string, number>();

  /** Notes a failure. Gives the seconds that this address should now wait, or 0. */
  fail(address: string, now: number): number {
    if (Math.abs(now - this.periodStart) >= PERIOD_MS) {
      this.periodStart = now;
      this.failures.clear();
    }
    const failures = (this.failures.get(address) ?? 0) + 1;
    this.failures.set(address, failures);
    return failures > ALLOWED_FAILURES ? Math.ceil((this.periodStart + PERIOD_MS - now) / 1000) : 0;
  }
}
