import { dayOf } from "@/lib/base/days";
import { counted, dayName, percent, spanName } from "@/lib/base/format";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type {
  CheckerReport,
  FloorReport,
  PairReport,
  Recent,
  RecentRates,
  Report,
  SourceGap,
  Stint,
} from "@/lib/model/report";
import { verdictsNeeded } from "@/lib/stats/status";
import { catchProse, changeSentence, doubtProse, stintName } from "./catch-sentences";
import { lookalikeSentence } from "./lookalike";
import type { Prose } from "./prose";
import { link } from "./prose";

/** Why a pair is in its state, in plain sentences. "It" is the checker. */
export function pairProse(pair: PairReport, { pairs, timezone }: Pick<Report, "pairs" | "timezone">): Prose {
  const names = { maker: pair.maker, checker: pair.checker };
  const { recent } = pair;
  const lookalike = lookalikeSentence(pair, pairs);
  return [
    ...memberSentences(recent),
    ...undecidedProse(recent, names),
    recent.rejects_everything ? "Its latest 50 verdicts are all rejections. " : "",
    recent.caps.length > 0
      ? `The logs show a lack of independence: ${recent.caps.map((kind) => `“${titleOf(kind)}”`).join(", ")}. `
      : "",
    silenceSentence(pair, timezone),
    ...rateProse(pair, names),
    ...recent.failing_models.flatMap(({ field, name, days, verdicts }) => {
      const scope = { ...names, [field]: name, ...days };
      return [
        `But as ${name} it rejected only `,
        link(verdicts.disagreed, { ...scope, counted: "disagreed" }),
        " of ",
        link(verdicts.decided, { ...scope, counted: "decided" }),
        ". ",
      ];
    }),
    recent.surge && !recent.rejects_everything
      ? "Most of its latest verdicts are rejections, far more than usual. "
      : "",
    changeSentence(pair),
    ...catchProse(pair, names),
    ...doubtProse(pair, names),
    ...recent.gaps.map(gapSentence),
    recent.repeats ? "Most of its latest verdicts reuse a proposal id, and count in no figure. " : "",
    recent.may_be_failures ? "Claude Code's telemetry cannot tell a hook that blocked from one that was down. " : "",
    lookalike ?? "",
  ];
}

/** The same for all of a checker's verdicts together. */
export function checkerProse(row: CheckerReport): Prose {
  return [...undecidedProse(row.recent, { checker: row.checker }), ...rateProse(row, { checker: row.checker })];
}

/** A p-value, which is never quite 0 even where it underflows. */
function chance(pValue: number): string {
  return percent(Math.max(pValue, Number.EPSILON));
}

function memberSentences({ seats }: Recent): string[] {
  return seats.flatMap(({ checker, state }) =>
    severityOf(state) ? `Its member ${checker} ${STATES[state].one}. ` : [],
  );
}

export function undecidedProse({ latest }: RecentRates, names: EvidenceFilter): Prose {
  if (!latest.failing) return [];
  const undecided = link(latest.undecided, { ...names, ...latest.days, counted: "undecided" });
  return [
    `Since ${dayName(latest.days.from)} it gave no verdict in `,
    undecided,
    ` of ${counted(latest.verdicts, "case")}. `,
  ];
}

export function silenceSentence({ recent: { silence, latest } }: PairReport, zone: string): string {
  if (!silence || (latest.failing && !silence.since)) return "";
  return silence.since
    ? `It has decided nothing since ${dayName(dayOf(Date.parse(silence.since), zone))}. `
    : `It had given no verdict by ${dayName(latest.days.to)}. `;
}

function rateProse(held: FloorReport & { recent: RecentRates; current?: Stint }, names: EvidenceFilter): Prose {
  const { days, verdicts, disagreement, floor, status, p_value } = held.recent;
  const since = held.current && stintName(held.current);
  if (!days || !disagreement)
    return [
      since && held.last_active && held.last_active < (held.current?.since ?? "")
        ? `It has decided nothing since ${since}. `
        : "",
      alarmSentence(held),
    ];
  const scope = { ...names, ...days };
  const needed =
    status === "insufficient" && floor !== null && !held.drop_alarm.open ? verdictsNeeded(floor, verdicts.decided) : 0;
  return [
    `${days.from === days.to ? "On" : "From"} ${spanName(days)} it rejected `,
    link(verdicts.disagreed, { ...scope, counted: "disagreed" }),
    " of ",
    link(verdicts.decided, { ...scope, counted: "decided" }),
    ` ${verdicts.decided === 1 ? "proposal" : "proposals"} (${percent(disagreement.rate)})`,
    floor === null ? ". " : `, against a floor of ${percent(floor)}. `,
    alarmSentence(held),
    status === "below" && p_value !== null && p_value <= 0.05
      ? `At the floor, the chance of so few is ${chance(p_value)}. `
      : "",
    needed > 0 ? `It takes ${counted(needed, "more verdict")} to tell. ` : "",
  ];
}

function alarmSentence({ alarm, drop_alarm: drop, recent }: FloorReport & { recent: RecentRates }): string {
  if (alarm.since && alarm.began) {
    const isRecovering = recent.disagreement !== null && recent.p_value === null;
    return isRecovering
      ? `But it fell under the floor, which opened the alarm on ${dayName(alarm.since)}, and has not made that up since. `
      : `The fall began about ${dayName(alarm.began)}, and the alarm opened on ${dayName(alarm.since)}. `;
  }
  if (!drop.since || !drop.began) return "";
  return `It used to reject ${percent(drop.usual_rate ?? 0)}. The fall began about ${dayName(drop.began)}, and the drop alarm opened on ${dayName(drop.since)}. `;
}

export function gapSentence({ source, cause }: SourceGap): string {
  if (cause === "held_rows") return `Rows from the new key ${source} are in no figure until you accept it. `;
  return cause === "refused_rows"
    ? `Some rows of ${source} were refused, and are in no figure. `
    : `An import of ${source} has not finished. `;
}
