import type { AlarmOptions, AlarmState, DailyCount } from "./alarm";
import { Alarm } from "./alarm";
import type { Count } from "./rate";

const HISTORY_DAYS = 365;
const FEWEST_DAYS = 14;
const FEWEST_DISAGREEMENTS = 20;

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

  constructor(options: AlarmOptions = {}) {
    this.alarm = new Alarm(options);
  }

  get state(): DropAlarmState {
    return { ...this.alarm.state, usual_rate: 2 * this.floor || null };
  }

  observe(counts: DailyCount): void {
    if (counts.n === 0) return;
    const { alarm, history, sum } = this;
    alarm.observe(counts, this.floor);
    history.push(counts);
    const forgotten = history.length > HISTORY_DAYS ? history.shift() : undefined;
    sum.k += counts.k - (forgotten?.k ?? 0);
    sum.n += counts.n - (forgotten?.n ?? 0);
    // While it is open the floor stays as it was, or a lasting fall would become the usual rate by itself.
    if (!alarm.isOpen)
      this.floor = history.length >= FEWEST_DAYS && sum.k >= FEWEST_DISAGREEMENTS ? sum.k / sum.n / 2 : 0;
  }
}

/** Replays daily counts, oldest first. On a day in `accepted`, an open alarm is closed and the history starts afresh. */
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
    drop = new DropAlarm(options);
  }
  observeThrough();
  return { ...drop.state, spans: [...earlier, ...drop.state.spans] };
}
