import { sumOf } from "@/lib/base/collections";
import { type Answer, joined, type Trial, trialsOf } from "@/lib/figures/labels/answers";
import type { Paired } from "@/lib/model/comparison";
import { Z } from "@/lib/stats/rate";

export type Side = NonNullable<Paired["stricter"]>;

/** The items that some checkers decided, each with all their answers. */
export interface SharedWork {
  trials: Trial[];
  /**
   * Whose weights describe the work of a maker that these checkers share. Each checker's weights describe its own work, and
   * a mixture would describe none.
   */
  referenceOf(maker: string, checkers: readonly string[]): string;
}

export function sharedWork(answers: ReadonlyMap<string, Answer[]>): SharedWork {
  const extents = new Map([...answers].map(([checker, own]) => [checker, extentsByMaker(own)]));
  // What they share is most like the work of the one that saw least. But one that was run on the labelled proposals alone
  // knows nothing of how those were picked.
  const referenceOf = (maker: string, checkers: readonly string[]) => {
    const known = checkers.flatMap((checker) => {
      const extent = extents.get(checker)?.get(maker);
      return extent ? { checker, size: extent.size, isSampled: extent.size > 2 * extent.labelled } : [];
    });
    return known.sort((a, b) => Number(b.isSampled) - Number(a.isSampled) || a.size - b.size)[0]?.checker ?? "";
  };
  return { trials: trialsOf(joined([...answers.values()])), referenceOf };
}

function extentsByMaker(answers: Answer[]) {
  const extents = new Map<string, { size: number; labelled: number }>();
  for (const { maker, weight } of answers) {
    const extent = extents.get(maker) ?? { size: 0, labelled: 0 };
    if (extent.labelled++ === 0) extents.set(maker, extent);
    extent.size += weight;
  }
  return extents;
}

/** Two answers on one item, with how many proposals the item stands for. */
export interface Duel extends Pick<Trial, "item" | "truth">, Record<Side, Answer> {
  weight: number;
}

/** The trials that two checkers both decided. */
export function duelsOf(work: SharedWork, nameOfA: string, nameOfB: string): Duel[] {
  return duelsAmong(work, [nameOfA, nameOfB], (answers) => answers.get(nameOfA), nameOfB);
}

/** Sets the answer that `pick` gives against that of one of some checkers. It gives none unless they all decided. */
export function duelsAmong(
  { trials, referenceOf }: SharedWork,
  checkers: readonly string[],
  pick: (answers: Trial["answers"]) => Answer | undefined,
  against: string,
): Duel[] {
  const duels: Duel[] = [];
  // Trials come maker by maker.
  let [lastMaker, reference] = [undefined as string | undefined, ""];
  for (const { maker, item, truth, answers } of trials) {
    const b = answers.get(against);
    const a = b && pick(answers);
    if (!a) continue;
    if (maker !== lastMaker) [lastMaker, reference] = [maker, referenceOf(maker, checkers)];
    duels.push({ item, truth, weight: answers.get(reference)?.weight ?? 1, a, b });
  }
  return duels;
}

/** One side's answers, weighted as the shared items are. */
export function answersOf(duels: readonly Duel[], side: Side): Answer[] {
  return duels.map((duel) => (duel[side].weight === duel.weight ? duel[side] : { ...duel[side], weight: duel.weight }));
}

/**
 * The side whose balanced accuracy on shared items is shown to be higher, at 95%. Only the items on which they differ add
 * to the variance, so this tells apart checkers whose own intervals overlap. The weightiest item is taken off the
 * difference, as McNemar's correction for continuity takes off one.
 */
export function moreAccurate(duels: readonly Duel[]): Side | null {
  const totals = { bad: 0, good: 0 };
  for (const { truth, weight } of duels) totals[truth] += weight;
  if (totals.bad === 0 || totals.good === 0) return null;
  // By item, since a canary that was sent for several makers is still one piece of evidence.
  const gains = new Map<string, number>();
  for (const { item, truth, weight, a, b } of duels) {
    if (a.disagreed === b.disagreed) continue;
    const sign = a.disagreed === (truth === "bad") ? 1 : -1;
    gains.set(item, (gains.get(item) ?? 0) + (sign * weight) / totals[truth]);
  }
  const gain = sumOf(gains.values(), (one) => one);
  const largest = [...gains.values()].reduce((most, one) => Math.max(most, Math.abs(one)), 0);
  if (Math.abs(gain) - largest <= Z * Math.sqrt(sumOf(gains.values(), (one) => one ** 2))) return null;
  return gain > 0 ? "a" : "b";
}
