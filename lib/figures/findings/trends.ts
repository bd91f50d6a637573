import type { Day } from "@/lib/base/days";
import { addDays } from "@/lib/base/days";
import { count, counted, dayName, pairName, percent } from "@/lib/base/format";
import { lastDays, type Window } from "@/lib/base/window";
import { newFinding } from "@/lib/figures/audit";
import { countsIn } from "@/lib/figures/pairs/days";
import type { PairHistory } from "@/lib/figures/pairs/history";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import type { Finding, PairReport } from "@/lib/model/report";
import { disagreementDropped, volumeDropped } from "@/lib/stats/drops";

/** Changes in a pair's own history. They open no alert, and all but the first need no claims. */
export function trendFindings(history: PairHistory, pair: PairReport, spans: TrendSpans): Finding[] {
  const { window, lastWeek } = spans;
  const { maker, checker, days } = history;
  const findings: Finding[] = [];
  const add = (kind: FindingKind, span: Window, summary: string) => {
    const evidence = { maker, checker, counted: "decided" as const, ...span };
    const { decided } = countsIn(days, span);
    const about = { subject: pairName(pair), maker, checker };
    findings.push(newFinding({ kind, ...about, count: decided, events: [], evidence, summary }));
  };

  const cleared = pair.alarm.spans.flatMap(({ opened, cleared }) =>
    cleared !== null && cleared >= window.from ? [{ from: opened, to: cleared }] : [],
  );
  const [first] = cleared;
  if (first) {
    const when = cleared.map(({ from, to }) => `from ${dayName(from)} to ${dayName(to)}`).join(", and ");
    add(
      "breached_in_window",
      { from: first.from, to: cleared.at(-1)?.to ?? first.to },
      `${checker} had breached its floor on ${maker}'s work ${when}.`,
    );
  }

  const recent = countsIn(days, lastWeek);
  const earlier = countsIn(days, spans.eightWeeks);
  if (disagreementDropped({ k: recent.disagreed, n: recent.decided }, { k: earlier.disagreed, n: earlier.decided })) {
    const [now, before] = [recent, earlier].map(({ disagreed, decided }) => percent(disagreed / decided));
    add(
      "disagreement_dropped",
      lastWeek,
      `${checker} rejected ${now} of ${maker}'s proposals in the last 7 days, down from ${before} in the 8 weeks before.`,
    );
  }

  const { surge, latest } = pair.recent;
  if (surge) {
    const share = percent(latest.disagreed / (latest.verdicts - latest.undecided));
    add(
      "disagreement_surged",
      latest.days,
      `${checker} rejected ${share} of ${maker}'s latest proposals, where it usually rejects ${percent(pair.drop_alarm.usual_rate ?? 0)}.`,
    );
  }

  const earlierWeeks = spans.earlierWeeks.map((week) => countsIn(days, week).decided);
  if (volumeDropped(recent.decided, earlierWeeks)) {
    add(
      "volume_dropped",
      lastWeek,
      `${checker} gave ${counted(recent.decided, "verdict")} on ${maker}'s work in the last 7 days, after about ${count(earlier.decided / 8)} a week.`,
    );
  }
  return findings;
}

type TrendSpans = ReturnType<typeof trendSpans>;

/** The runs of days that are compared, which are the same for every pair. */
export function trendSpans(window: Window, lastDay: Day) {
  const weekBefore = (back: number) => lastDays(7, addDays(lastDay, -7 * back));
  const eightWeeks = { from: weekBefore(8).from, to: weekBefore(1).to };
  return { window, lastWeek: weekBefore(0), eightWeeks, earlierWeeks: [1, 2, 3, 4, 5, 6, 7, 8].map(weekBefore) };
}
