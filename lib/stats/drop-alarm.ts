import type { AlarmOptions, AlarmState, DailyCount } from "./alarm";
import { Alarm } from "./alarm";
import { type Count, rate } from "./rate";

const HISTORY_DAYS = 365;
const FEWEST_DAYS = 14;
const FEWEST_DISAGREEMENTS = 20;

/** A surge that lasts longer than this many active days is the new normal. */
const LONGEST_SURGE_DAYS = 30;
/** The day on which a fall began, and the next, may still hold the old rate. */
const MIXED_DAYS = 2;

/** Whether most of these verdicts are disagreements, and plainly over twice the usual share, as when a checker fails closed. */
export function isSurge({ k, n }: Count, usualRate: number | null): boolean {
  const line = Math.max(0.5, 2 * (usualRate ?? 1));
  return k > n * line && (rate(k, n)?.low ?? 0) > line;
}

export interface DropAlarmState extends AlarmState {
  /** The rate that it is held against, of which half is its floor. Null until there is enough history. */
  usual_rate: number | null;
}

/** The alarm for a pair with no claims: its floor is half its own rate over its previous 365 active days. */
export class DropAlarm {
  readonly alarm: Alarm;
  private readonly history: Count[] = [];
  private readonly sum = { k: 0, n: 0 };
  private floor = 0;
  private surgeDays = 0;

  constructor(options: AlarmOptions = {}) {
    this.alarm = new Alarm(options);
  }

  get state(): DropAlarmState {
    return { ...this.alarm.state, usual_rate: 2 * this.floor || null };
  }

  observe(counts: DailyCount): void {
    if (counts.n === 0) return;
    this.alarm.observe(counts, this.floor);
    // Counted as usual, an outage that failed closed would make the return to normal look like a drop.
    this.surgeDays = isSurge(counts, 2 * this.floor || null) ? this.surgeDays + 1 : 0;
    if (this.surgeDays > 0 && this.surgeDays <= LONGEST_SURGE_DAYS) return;
    this.remember(counts);
  }

  /** Takes a day into the usual rate. */
  remember(counts: Count): void {
    if (counts.n === 0) return;
    const { alarm, history, sum } = this;
    history.push(counts);
    const forgotten = history.length > HISTORY_DAYS ? history.shift() : undefined;
    sum.k += counts.k - (forgotten?.k ?? 0);
    sum.n += counts.n - (forgotten?.n ?? 0);
    // While it is open the floor stays as it was, or a lasting fall would become the usual rate by itself.
    if (!alarm.isOpen)
      this.floor = history.length >= FEWEST_DAYS && sum.k >= FEWEST_DISAGREEMENTS ? sum.k / sum.n / 2 : 0;
  }
}

/** Replays daily counts, oldest first. On a day in `accepted`, an open alarm is closed, and the history starts afresh from its fall. */
export function runDropAlarm(
  days: readonly DailyCount[],
  accepted: readonly string[] = [],
  options: AlarmOptions = {},
): DropAlarmState {
  const earlier: AlarmState["spans"] = [];
  let drop = new DropAlarm(options);
  let next = 0;
  const observeThrough = (last?: string) => {
    for (let counts = days[next]; counts && (last === undefined || counts.day <= last); counts = days[++next])
      drop.observe(counts);
  };
  for (const day of accepted) {
    observeThrough(day);
    if (!drop.alarm.isOpen) continue;
    earlier.push(
      ...drop.state.spans.map((span) => (span.cleared === null ? { ...span, cleared: day, accepted: true } : span)),
    );
    const began = drop.state.began ?? day;
    drop = new DropAlarm(options);
    for (const counts of days
      .slice(0, next)
      .filter((one) => one.day >= began)
      .slice(MIXED_DAYS))
      drop.remember(counts);
  }
  observeThrough();
  return { ...drop.state, spans: [...earlier, ...drop.state.spans] };
}
