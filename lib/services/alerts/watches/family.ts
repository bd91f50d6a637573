import { compareText, groupBy } from "@/lib/base/collections";
import { counted, pairName, someOf } from "@/lib/base/format";
import { explainsPooled, ownState } from "@/lib/figures/report/state";
import { adviceFor } from "@/lib/figures/wording/advice";
import { textOf } from "@/lib/figures/wording/prose";
import { checkerProse, pairProse } from "@/lib/figures/wording/sentences";
import type { AlertFacts } from "@/lib/model/alerts";
import type { WatchedKind } from "@/lib/model/catalogue/alerts";
import { CATALOGUE } from "@/lib/model/catalogue/alerts";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import type { State } from "@/lib/model/catalogue/states";
import { compareStates, STATES, severityOf } from "@/lib/model/catalogue/states";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { CheckerReport, PairReport } from "@/lib/model/report";
import type { Condition, Ending, Observation } from "./condition";
import { conditionKey, newCondition } from "./condition";
import type { WatchContext, WatchedPair } from "./watch";
import { NOT_IN_REPORT } from "./watch";

/** One way in which a checker can fail. It has one alert for each checker, however many makers it fails for. */
export interface Family {
  /** Names the alert's key, and is its kind unless `kindOf` says otherwise. */
  kind: WatchedKind;
  kindOf?(pairs: PairReport[], isForMany: boolean): WatchedKind;
  /** The state that its title names, where that is not the pairs' own. */
  state: State;
  holds(pair: WatchedPair): boolean;
  /** Whether it may open an alert for this pair, as opposed to keeping one open. */
  opens(pair: WatchedPair): boolean;
  /** The same two for all of a checker's verdicts together. */
  pooled?: { holds(row: CheckerReport): boolean; opens(row: CheckerReport): boolean };
  /** Further facts, which its ending will need. */
  factsOf?(pairs: WatchedPair[], row?: CheckerReport): Partial<Condition>;
  evidenceOf(subject: PairReport | CheckerReport): EvidenceFilter;
  /** Why it no longer holds for one pair, or for the checker's pairs together. */
  ending(facts: AlertFacts, subject: { report: PairReport | CheckerReport; pairs: WatchedPair[] }): Ending | null;
}

const POOLED = "";

export function watchFamily(context: WatchContext, family: Family): Observation {
  const byChecker = groupBy(context.pairs.values(), ({ report }) => report.checker);
  const rows = new Map(context.report.checkers.map((row) => [row.checker, row]));
  return {
    conditions: [...byChecker].flatMap(
      ([checker, pairs]) => conditionOf(context, family, pairs, rows.get(checker)) ?? [],
    ),
    endingOf(facts) {
      const { checker = "", maker = POOLED } = facts.about;
      const all = byChecker.get(checker) ?? [];
      const endings = (facts.makers ?? [maker]).map((name) => {
        const pairs = all.filter(({ report }) => name === POOLED || report.maker === name);
        const report = (name === POOLED && rows.get(checker)) || pairs[0]?.report;
        return report ? family.ending(facts, { report, pairs }) : NOT_IN_REPORT;
      });
      // It is over only once it is over for every maker, and good news only if it is good news for all.
      if (endings.includes(null)) return null;
      return endings.find((ending) => ending?.resolution !== "recovered") ?? endings[0] ?? null;
    },
  };
}

function conditionOf(
  context: WatchContext,
  family: Family,
  all: WatchedPair[],
  row?: CheckerReport,
): Condition | undefined {
  const holding = all.filter(family.holds);
  const opening = holding.filter(family.opens);
  const pooled = row && family.pooled?.holds(row) ? row : undefined;
  const opensPooled = pooled !== undefined && family.pooled?.opens(pooled) === true;
  const pairs = opening.length > 0 ? opening : holding;
  const reports = pairs.map(({ report }) => report);
  const [worst] = reports;
  const subject = (opensPooled ? pooled : worst) ?? pooled;
  if (!subject) return undefined;

  const { checker } = subject;
  const isPooled = subject === pooled;
  const isForMany = isPooled || pairs.length > 1;
  const held = opening.length === 0 && !opensPooled;
  const state = "maker" in subject ? subject.state : family.state;
  const named = STATES[held || !severityOf(state) ? family.state : state];
  const about = isForMany ? { checker } : { maker: worst?.maker, checker };
  const kind = family.kindOf?.(reports, isForMany) ?? family.kind;
  const { cause, next } = "maker" in subject ? adviceFor(subject) : named;
  const makers = reports.map(({ maker }) => maker);

  const extent = isPooled
    ? `over its ${counted(row?.makers.length ?? 0, "maker")} together`
    : `for ${counted(pairs.length, "maker")}`;
  const lead = isForMany && !isPooled ? `This holds for ${someOf(makers)}. The worst is ${worst?.maker}. ` : "";
  const figures = textOf("maker" in subject ? pairProse(subject, context.report) : checkerProse(subject));
  return newCondition(kind, [], {
    key: conditionKey(family.kind, checker),
    subject: "maker" in subject && !isForMany ? pairName(subject) : checker,
    title:
      "maker" in subject && !isForMany ? `${pairName(subject)} ${named.one}` : `${checker} ${named.one}, ${extent}`,
    severity: SEVERITIES.find((severity) => severity === named.severity) ?? CATALOGUE[kind].severity,
    about,
    state,
    makers: [...(isPooled ? [POOLED] : []), ...makers.toSorted(compareText)],
    evidence: evidenceHref({
      ...("maker" in subject && { maker: subject.maker }),
      checker,
      ...family.evidenceOf(subject),
    }),
    summary: `${lead}${figures} ${cause}`,
    next,
    held,
    ...family.factsOf?.(isPooled ? all : pairs, isPooled ? pooled : undefined),
  });
}

/** Only the state that a pair is in opens an alert. A panel's opens none where a seat is as bad, since that has its own. */
export function isIn({ today }: WatchContext, { report }: WatchedPair, ...states: State[]): boolean {
  const own = ownState(report, today);
  return states.includes(own) && !report.recent.seats.some(({ state }) => compareStates(state, own) <= 0);
}

export function pairsOf({ pairs }: WatchContext, { checker }: CheckerReport): WatchedPair[] {
  return [...pairs.values()].filter(({ report }) => report.checker === checker);
}

export function isUnexplained(context: WatchContext, row: CheckerReport, state: State): boolean {
  return row.pooled_state === state && !pairsOf(context, row).some(({ report }) => explainsPooled(report, row));
}
export const decidedEvents = ({ recent }: PairReport | CheckerReport): EvidenceFilter => ({
  counted: "decided",
  ...recent.days,
});

export function figuresOf({ report }: WatchContext, subject: PairReport | CheckerReport): string {
  return textOf("maker" in subject ? pairProse(subject, report) : checkerProse(subject));
}
