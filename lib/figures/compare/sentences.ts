import { count, counted, percent, percentRange, someOf } from "@/lib/base/format";
import type { TruthSource } from "@/lib/figures/labels/answers";
import type {
  ComparedChecker,
  ComparedPanel,
  Comparison,
  Paired,
  Score,
  Undecided,
  Versus,
} from "@/lib/model/comparison";
import { FEWEST_ITEMS } from "./score";

/** "catches 54% of bad work and rejects 16% of good work". One rate is never said without the other. */
export function bothRates({ catch: caught, false_rejection }: Pick<Score, "catch" | "false_rejection">): string {
  const share = (estimate: NonNullable<Score["catch"]>) =>
    estimate.rate === null ? percentRange(estimate) : percent(estimate.rate);
  const onBad = caught ? `catches ${share(caught)} of bad work` : "is untested on bad work";
  return `${onBad} and ${false_rejection ? `rejects ${share(false_rejection)} of good work` : "is untested on good work"}`;
}

export function isAboveChance({ balanced_interval }: Score): boolean {
  return (balanced_interval?.low ?? 0) > 0.5;
}

export function rankingSummary(checkers: ComparedChecker[], source: TruthSource): string {
  const ranked = checkers.filter(({ rank }) => rank !== null);
  const [first] = ranked;
  if (!first) {
    const items = source === "labels" ? "proposals with a label" : "canaries";
    return `No checker can be ranked yet. A rank needs ${FEWEST_ITEMS} bad and ${FEWEST_ITEMS} good ${items}.`;
  }
  const unranked = checkers.length - ranked.length;
  const apart = ranked.filter(({ next }) => next?.same_items === false).length;
  const { loses_to, unmeasured } = first;
  const [name, earned] = [measuredName(first), first.at_worst ?? first];
  const lead = loses_to
    ? `${name} has the highest score, but ${loses_to.checker} is better on the items that both saw, with a balanced accuracy of ${percent(loses_to.balanced_accuracy)} against ${percent(loses_to.against)}.`
    : `${name} ranks first: it ${bothRates(earned)}.`;
  return [
    ranked.length === 1 ? `Only ${name} can be ranked. It ${bothRates(earned)}.` : lead,
    first.at_worst ? `That counts against it the ${undecidedItems(first)} that it left undecided.` : "",
    unmeasured ? unmeasuredNote(first.checker, unmeasured) : "",
    isAboveChance(earned) ? "" : "That is not shown to be better than chance.",
    first.next?.told_apart === false && !loses_to ? `It cannot be told apart from ${first.next.checker}.` : "",
    apart > 0 ? "Not all of them saw the same items, so a rank may reflect easier work." : "",
    unranked > 0 && ranked.length > 1 ? `${counted(unranked, "more checker")} cannot be ranked yet.` : "",
  ]
    .filter(Boolean)
    .join(" ");
}

/** "judge@v1", where the figures are one model's or version's and a later one has run. */
export function measuredName({ checker, measured, unmeasured }: ComparedChecker): string {
  return unmeasured && measured.length === 1 ? `${checker}@${measured[0]}` : checker;
}

export function unmeasuredNote(checker: string, unmeasured: string): string {
  return `The figures of ${checker} date from before ${unmeasured}, which ran last: test ${checker}@${unmeasured} against it.`;
}

/** "80 bad and 3 good items". */
function undecidedItems({ undecided_bad: bad, undecided_good: good }: Undecided): string {
  const kinds = [bad > 0 && `${count(bad)} bad`, good > 0 && `${count(good)} good`].filter(Boolean);
  return `${kinds.join(" and ")} ${bad + good === 1 ? "item" : "items"}`;
}

/** What qualifies one row of the ranking. */
export function rankNote(row: ComparedChecker): string {
  const { checker, why_not, at_worst, loses_to, measured, unmeasured, variants, since } = row;
  if (why_not) return why_not;
  return [
    at_worst
      ? `Left ${undecidedItems(row)} undecided. With those counted against it, it ${bothRates(at_worst)}, and is ranked at ${percent(at_worst.balanced_accuracy ?? 0)}.`
      : "",
    isAboveChance(at_worst ?? row) ? "" : "Not shown to beat chance.",
    row.next?.same_items === false ? "Saw other items than the next." : "",
    loses_to ? `Loses to ${loses_to.checker} on the items that both saw.` : "",
    measured.length > 1 && !since ? `Counts ${someOf(measured)} as one.` : "",
    measured.length === 1 && variants.length > 1 && !since ? `Counts only ${measured[0]}.` : "",
    unmeasured ? unmeasuredNote(checker, unmeasured) : "",
  ]
    .filter(Boolean)
    .join(" ");
}

/** "2 of 3 must approve". */
export function ruleOf({ checkers, needs }: Pick<ComparedPanel, "checkers" | "needs">): string {
  return `${needs} of ${checkers.length} must approve`;
}

export function panelsSummary({ panels, checkers }: Pick<Comparison, "panels" | "checkers">): string {
  const panel = panels.find(({ chosen }) => chosen);
  if (!panel)
    return `No panel can be chosen yet. That takes two ranked checkers that share about ${3 * FEWEST_ITEMS} bad items and as many good ones.`;
  const { alone, told_apart, balanced_accuracy } = panel;
  const seated = checkers.filter(({ checker }) => panels.some((one) => one.checkers.includes(checker)));
  const notes = seated.flatMap(({ checker, at_worst, unmeasured }) => [
    ...(at_worst ? [`What ${checker} left undecided counts as a wrong vote.`] : []),
    ...(unmeasured ? [`The votes of ${checker} date from before ${unmeasured}.`] : []),
  ]);
  if (!isAboveChance(panel))
    return [
      "No panel is advised: the one that won the choosing half is not shown to beat chance on the other.",
      ...notes,
    ].join(" ");
  const verdict = !told_apart
    ? "The panel is not shown to be better."
    : `On balance the panel is ${(balanced_accuracy ?? 0) > (alone.balanced_accuracy ?? 0) ? "better" : "worse"}.`;
  const best = `The best panel is ${someOf(panel.checkers)}, where ${ruleOf(panel)}. It ${bothRates(panel)}. Alone, ${alone.checker} ${bothRates(alone)}. ${verdict}`;
  return [best, ...notes].join(" ");
}

export function versusSummary(versus: Omit<Versus, "summary" | "flipped">, source: TruthSource): string {
  const { a, b, better, weighted, undecided, at_worst } = versus;
  const { bad, good, scores } = at_worst ?? versus;
  if (bad.shared + good.shared === 0) {
    const item = source === "labels" ? "labelled proposal" : "canary";
    return `${a} and ${b} have decided no ${item} in common, so they cannot be tested against each other. Run both on the same work.`;
  }
  const onTruth = (paired: Paired, truth: string, verb: string) => {
    const { shared, only_a, only_b, stricter } = paired;
    if (shared === 0) return `They share no ${truth} item.`;
    const p = weighted ? paired.weighted_p_value : paired.p_value;
    const counts = `Of ${counted(shared, `${truth} item`)}, ${count(only_a)} ${only_a === 1 ? "was" : "were"} ${verb} only by ${a} and ${count(only_b)} only by ${b}`;
    if (p === null) return `${counts}, but what only one of them rejects has too few labels for a test.`;
    const more = truth === "bad" ? "catches more" : "rejects more good work";
    return `${counts}: ${stricter ? `${versus[stricter]} ${more}` : "no difference is shown"} (${pValueText(p)}${weighted ? ", with the labels weighted" : ""}).`;
  };
  const accuracy = (side: "a" | "b") => percent(scores[side].balanced_accuracy ?? 0);
  const worse = better === "a" ? "b" : "a";
  const verdict = better
    ? `${versus[better]} is better than ${versus[worse]}, with a balanced accuracy of ${accuracy(better)} against ${accuracy(worse)}.`
    : Math.min(bad.shared, good.shared) < FEWEST_ITEMS
      ? `They share too few items to say which is better: that takes ${FEWEST_ITEMS} bad and ${FEWEST_ITEMS} good.`
      : `Neither is shown to be better on balance: ${a} has a balanced accuracy of ${accuracy("a")}, and ${b} of ${accuracy("b")}.`;
  const counting = (at_worst?.sides ?? []).map(
    (side) => `That counts against ${versus[side]} the ${undecidedItems(undecided[side])} that it left undecided.`,
  );
  return [verdict, ...counting, onTruth(bad, "bad", "caught"), onTruth(good, "good", "rejected")].join(" ");
}

export function pValueText(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${Number(p.toPrecision(2))}`;
}
