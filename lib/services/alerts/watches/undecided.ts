import { groupBy } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { count, counted, dayName } from "@/lib/base/format";
import { lastDays } from "@/lib/base/window";
import { type DayCounts, daysIn, mergeDays } from "@/lib/figures/pairs/days";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { adviceFor } from "@/lib/figures/wording/advice";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Condition } from "./condition";
import { newCondition } from "./condition";
import { NOT_IN_REPORT, type Watch } from "./watch";

const kind = "mostly_undecided";
/** Only the latest days that hold this many verdicts count, so that a good week cannot hide a checker that is down. */
const SAMPLE = 20;
const FEWEST = 5;
/** Well under the half that opens the alert, so that it does not come and go. */
const RECOVERED_SHARE = 0.25;

interface Sample {
  maker?: string;
  from: Day;
  total: number;
  undecided: number;
}

/** A checker that errs or abstains on most of one maker's work, or of all of it. One alert a checker. */
export const watchUndecided: Watch = ({ histories, today }) => {
  // Panels are left out: a panel is undecided only because of its seats, which get their own alerts.
  const own = histories.filter(({ panel, days }) => !panel && days.length > 0);
  const byChecker = groupBy(own, ({ checker }) => checker);
  return {
    conditions: [...byChecker].flatMap(([checker, pairs]) => {
      const bad = samplesOf(pairs, today).find(({ total, undecided }) => undecided >= FEWEST && undecided > total / 2);
      return bad ? condition(checker, bad, today) : [];
    }),
    endingOf({ about: { checker = "", maker } }) {
      const pairs = byChecker.get(checker);
      if (!pairs) return NOT_IN_REPORT;
      const sample = samplesOf(pairs, today).find((candidate) => candidate.maker === maker);
      if (!sample) return NOT_IN_REPORT;
      if (sample.total < FEWEST || sample.undecided > sample.total * RECOVERED_SHARE) return null;
      return { resolution: "recovered", summary: sentence(sample) };
    },
  };
};

/** All the checker's makers together, and then each. */
function samplesOf(pairs: PairHistory[], today: Day): Sample[] {
  const weeks = pairs.map(({ maker, days }) => ({ maker, days: daysIn(days, lastDays(7, today)) }));
  const together = latestOf(mergeDays(weeks.map(({ days }) => days)), today);
  return [together, ...weeks.map(({ maker, days }) => ({ maker, ...latestOf(days, today) }))];
}

function latestOf(days: DayCounts[], today: Day): Sample {
  const sample = { from: today, total: 0, undecided: 0 };
  for (const { day, decided, undecided } of days.toReversed()) {
    if (sample.total >= SAMPLE) break;
    sample.from = day;
    sample.total += decided + undecided;
    sample.undecided += undecided;
  }
  return sample;
}

function condition(checker: string, sample: Sample, today: Day): Condition {
  const { cause } = adviceFor("undecided", "unsettled");
  const { maker, from } = sample;
  return newCondition(kind, [checker], {
    subject: checker,
    title: `${checker} mostly fails to answer`,
    about: { maker, checker },

    evidence: evidenceHref({ maker, checker, counted: "undecided", from, to: today }),
    summary: `${sentence(sample)} ${cause}`,
  });
}

function sentence({ maker, from, total, undecided }: Sample): string {
  const whose = maker === undefined ? "" : ` on ${maker}'s work`;
  return `Since ${dayName(from)}, ${count(undecided)} of its ${counted(total, "verdict")}${whose} were errors or abstentions.`;
}
