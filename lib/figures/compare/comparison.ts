import { compareText } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { someOf } from "@/lib/base/format";
import type { TruthSource } from "@/lib/figures/labels/answers";
import type { LabelsOf } from "@/lib/figures/labels/figures";
import { scoredCheckers } from "@/lib/figures/labels/scored";
import type { ReportContext } from "@/lib/figures/pairs/context";
import { worstState } from "@/lib/model/catalogue/states";
import type { ComparedChecker, Comparison, ComparisonQuery } from "@/lib/model/comparison";
import { partyNamer } from "@/lib/model/config/pairs";
import type { CheckerReport, PairReport } from "@/lib/model/report";
import type { SuggestedClaims } from "@/lib/model/suggested-claims";
import { type BestPanel, bestPanels, comparedPanel } from "./best-panels";
import { againstNext, losesTo } from "./neighbours";
import { type Standing, standings } from "./ranking";
import { replacementFor } from "./replacement";
import { FEWEST_ITEMS } from "./score";
import { segmented, sourceHolding } from "./segments";
import { rankingSummary } from "./sentences";
import { type SharedWork, sharedWork } from "./shared";
import { type Field, variantsOf } from "./sides";
import { unmeasuredSuccessor } from "./successor";
import { suggestClaims } from "./suggested-claims";
import { thresholdsOf } from "./thresholds";
import { type Match, matchOf, versusOf } from "./versus";

/** The parts of the report that a comparison rests on, so that it cannot contradict them. */
export interface Reported {
  context: ReportContext;
  pairs: readonly PairReport[];
  checkers: readonly CheckerReport[];
  labelsOf: LabelsOf;
}

const SOURCES = ["labels", "canaries"] as const;

export function compareCheckers(reported: Reported, asked: ComparisonQuery): Comparison {
  const { context } = reported;
  const { a, b, maker } = asked;
  if (a === undefined && b !== undefined) throw new UserError("Name both checkers, A and B, or neither.");
  const options = SOURCES.map((source) => {
    const field = fieldOf(reported, maker, source);
    return { field, table: standings(field.checkers, source), match: a && b ? matchOf(field, { a, b }) : undefined };
  });
  const known = options.filter(
    ({ table, match }) => table.some(({ score }) => score.bad + score.good > 0) || match?.duels.length,
  );
  // Labels are real work, so they win a tie.
  const [richest] = known.toSorted((one, other) => howMuchSaid(other) - howMuchSaid(one));
  const holding = sourceHolding(context.db, asked.by);
  const { field, table, match } =
    options.find(({ field }) => field.source === (asked.source ?? holding)) ?? richest ?? (options[0] as Option);

  const onLabels = (options[0] as Option).table;
  const { overview, segmentsOf } = segmented({ field, table, onLabels }, asked.by);
  const work = workOf(table);
  const fields = options.map((option) => option.field);
  const checkers = table.map((standing, index): ComparedChecker => {
    const { scored, score, undecided, atWorst, since, whyNot } = standing;
    const pooled = maker ? undefined : reported.checkers.find(({ checker }) => checker === scored.checker);
    const next = table[index + 1];
    return {
      checker: scored.checker,
      rank: whyNot === null ? index + 1 : null,
      why_not: whyNot,
      ...score,
      ...undecided,
      at_worst: atWorst,
      loses_to: losesTo(work, standing, ranked(table.slice(index + 1, index === 0 ? undefined : index + 2))),
      weighted: scored.figures.method === "stratified",
      makers: scored.pairs.map(({ maker }) => maker).sort(compareText),
      state: pooled?.state ?? worstState(scored.pairs.map(({ state }) => state)) ?? "dormant",
      since,
      next: next?.whyNot === null ? againstNext(work, standing, next) : null,
      ...variantsOf(context, scored),
      unmeasured: unmeasuredSuccessor(context, scored),
      ...segmentsOf(standing),
    };
  });

  return {
    window: context.window,
    sample_window: context.sampleWindow,
    source: field.source,
    sources: known.map(({ field }) => field.source),
    maker: maker ?? null,

    summary: rankingSummary(checkers, field.source),
    checkers,
    panels: panelsOf(work, table)
      .map((panel) => comparedPanel(panel, namesAtWorst(table)))
      .sort((one, other) => (other.balanced_accuracy ?? 0) - (one.balanced_accuracy ?? 0)),
    versus: match ? versusOf(context.db, match, field) : null,
    replacement: a && !b ? replacementFor(asked.source === "canaries" ? fields.toReversed() : fields, a) : null,
    ...overview,
    thresholds: thresholdsOf(context.db, onLabels),
  };
}

/** What each pair of a maker, or of all, could claim from today. */
export function claimsOffered(reported: Reported, maker: string | undefined): SuggestedClaims[] {
  const fields = SOURCES.map((source) => fieldOf(reported, maker, source));
  return pairsOfMaker(reported, maker).map((pair) => suggestClaims(pair, fields));
}

/** What one source of truth has to show. */
interface Option {
  field: Field;
  table: Standing[];
  match?: Match;
}

/** How many checkers it ranks. For A against B, how near it comes to enough shared items of both kinds. */
function howMuchSaid({ table, match }: Option): number {
  if (!match) return ranked(table).length;
  const bad = match.duels.filter(({ truth }) => truth === "bad").length;
  return Math.min(bad, FEWEST_ITEMS) + Math.min(match.duels.length - bad, FEWEST_ITEMS);
}

export function fieldOf(reported: Reported, maker: string | undefined, source: TruthSource): Field {
  const { context, labelsOf } = reported;
  return {
    context,
    labelsOf,
    source,
    checkers: scoredCheckers(context, pairsOfMaker(reported, maker), labelsOf, source),
  };
}

/** What the ranked checkers answered. With one alone there is nothing to share, and nothing is read. */
export function workOf(table: Standing[]): SharedWork {
  const checkers = ranked(table);
  return sharedWork(
    new Map(checkers.length > 1 ? checkers.map(({ scored, answers }) => [scored.checker, answers()]) : []),
  );
}

/** They are seated in the order of their names, so that the ranking, which saw every item, has no say in the choice. */
export function panelsOf(work: SharedWork, table: Standing[]): BestPanel[] {
  const seats = ranked(table).flatMap(({ scored }) => (scored.isPanel ? [] : scored.checker));
  return bestPanels(work, seats.sort(compareText), namesAtWorst(table));
}

function namesAtWorst(table: Standing[]): string[] {
  return table.flatMap(({ scored, atWorst }) => (atWorst ? scored.checker : []));
}

function ranked(table: Standing[]): Standing[] {
  return table.filter(({ whyNot }) => whyNot === null);
}

function pairsOfMaker({ context, pairs }: Reported, maker: string | undefined): readonly PairReport[] {
  if (maker === undefined) return pairs;
  const party = partyNamer(context.config)(maker);
  const own = pairs.filter((pair) => pair.maker === party);
  if (own.length > 0) return own;
  const known = someOf([...new Set(pairs.map((pair) => pair.maker))].sort(compareText), 8);
  throw new UserError(`No maker is called "${maker}".${known && ` There are: ${known}.`}`, 404);
}
