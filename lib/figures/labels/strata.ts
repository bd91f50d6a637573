import { groupBy, sumOf } from "@/lib/base/collections";
import type { LabelStratum } from "@/lib/stats/label-catch";

/** A labelled proposal, as one checker judged it. */
interface SampledProposal {
  proposal: string;
  bad: boolean;
  /** Its chance of being drawn. Undefined for a label that came with no draw. */
  chance?: number;
}

/** The proposals on which a checker gave one verdict, and on which the same other checkers disagreed. */
export interface Cell {
  disagreed: boolean;
  /** Their names. Empty where no other checker disagreed. */
  others: string;
  size: number;
  sample: SampledProposal[];
}

/** A cell with fewer labels than this shares a stratum with the other such cells. */
const FEWEST_LABELS = 5;

/** The strata of one checker's cells, and how many proposals each label then stands for. */
export function stratify(cells: readonly Cell[]): { strata: LabelStratum[]; weights: Map<string, number> } {
  const weights = new Map<string, number>();
  const strata = [true, false].flatMap((disagreed) => {
    const own = cells.filter((cell) => cell.disagreed === disagreed && cell.size > 0);
    // Whether anyone else disagreed matters most to the chance of a label, so that line is never crossed.
    const groups = groupBy(own, ({ others, sample }) =>
      others === "" ? "none" : sample.length >= FEWEST_LABELS ? `only ${others}` : "some",
    );
    const shares = [...groups].map(([key, group]) => {
      const sample = group.flatMap((cell) => cell.sample);
      const size = sumOf(group, (cell) => cell.size);
      const relative = relativeWeights(sample);
      const total = sumOf(relative, (weight) => weight);
      for (const [index, { proposal }] of sample.entries())
        weights.set(proposal, (size * (relative[index] ?? 0)) / total);
      const bad = sumOf(sample.entries(), ([index, { bad }]) => (bad ? (relative[index] ?? 0) : 0));
      // Kish's effective sample size.
      const effective = total ** 2 / sumOf(relative, (weight) => weight ** 2) || 0;
      return { key, disagreed, size, labelled: sample.length, effective, badShare: bad / total };
    });
    // A stratum with no label takes its point from the nearest that have one. With no effective label, its interval is wide.
    const labelled = shares.filter((stratum) => stratum.labelled > 0);
    const alike = labelled.some(({ key }) => key !== "none") ? labelled.filter(({ key }) => key !== "none") : labelled;
    const borrowed = sumOf(alike, ({ size, badShare }) => size * badShare) / sumOf(alike, ({ size }) => size) || 0;
    return shares.map(({ key: _key, ...stratum }) =>
      stratum.labelled > 0 ? stratum : { ...stratum, badShare: borrowed },
    );
  });
  return { strata, weights };
}

/** Drawn labels weigh the inverse of their chance, scaled to a mean of 1. The others weigh 1. */
function relativeWeights(sample: readonly SampledProposal[]): number[] {
  const drawn = sample.flatMap(({ chance }) => (chance ? 1 / chance : []));
  const mean = sumOf(drawn, (weight) => weight) / drawn.length;
  return sample.map(({ chance }) => (chance ? 1 / chance / mean : 1));
}
