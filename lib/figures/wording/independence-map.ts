import { compareText, groupBy, sumOf } from "@/lib/base/collections";
import { count } from "@/lib/base/format";
import { AXES, type Axis } from "@/lib/model/config/axes";
import type { PairReport } from "@/lib/model/report";
import { AXIS_MARKS, type AxisMark, markOf } from "./independence";

type Mapped = Pick<PairReport, "independence">;

/** How many pairs have each mark on one axis. */
export type AxisTotal = { axis: Axis } & Record<AxisMark, number>;

export function axisTotals(pairs: readonly Mapped[]): AxisTotal[] {
  return AXES.map((axis) => {
    const total = { axis, shared: 0, partial: 0, unknown: 0, declared: 0, separate: 0 };
    for (const { independence } of pairs) total[markOf(independence.axes[axis])]++;
    return total;
  });
}

export interface Weakness {
  /** Left out where no two pairs are weak on one axis, or the only pair on none. */
  axis?: Axis;
  title: string;
  detail: string;
}

const weakIn = ({ shared, partial }: AxisTotal) => shared + partial;

/** The axis on which most pairs are known to fall short. What is unknown is said too, since it may hide a commoner one. */
export function commonestWeakness(pairs: readonly Mapped[]): Weakness {
  const totals = axisTotals(pairs);
  const [worst] = totals.toSorted((a, b) => weakIn(b) - weakIn(a) || b.shared - a.shared);
  const unknown = sumOf(totals, (total) => total.unknown);
  const ofAll = `of the ${count(pairs.length * AXES.length)} levels`;
  const doubt = unknown > 0 ? `${count(unknown)} ${ofAll} ${isAre(unknown)} unknown, and unknown is no pass.` : "";
  if (!worst || weakIn(worst) === 0) {
    const declared = sumOf(totals, (total) => total.declared);
    return {
      title: "No weakness is known",
      detail: doubt || (declared > 0 ? `But no log bears out ${count(declared)} ${ofAll}.` : ""),
    };
  }
  if (weakIn(worst) === 1 && pairs.length > 1) return { title: "No two pairs share a known weakness", detail: doubt };

  const { axis } = worst;
  const tied = totals.filter((total) => total !== worst && weakIn(total) === weakIn(worst)).map((total) => total.axis);
  return {
    axis,
    title:
      pairs.length === 1
        ? `This pair's weakest axis is ${axis}`
        : `The commonest weakness is ${axis}: ${count(weakIn(worst))} of ${count(pairs.length)} pairs fall short`,
    detail: [
      commonestRemedy(pairs, axis),
      tied.length > 0 && pairs.length > 1 && `The same number fall short on ${tied.join(" and ")}.`,
      doubt,
    ]
      .filter(Boolean)
      .join(" "),
  };
}

function isAre(total: number): string {
  return total === 1 ? "is" : "are";
}

function commonestRemedy(pairs: readonly Mapped[], axis: Axis): string | undefined {
  const remedies = pairs
    .map(({ independence }) => independence.axes[axis])
    // The remedy for an unknown level is only to state it.
    .flatMap(({ level, remedy }) => (level !== null && level < 2 && remedy ? remedy : []));
  return [...groupBy(remedies, (remedy) => remedy).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** Weakest first: by one axis if given, then by how many axes are shared, partial and unknown. */
export function weakestFirst<Pair extends Mapped>(pairs: readonly Pair[], axis?: Axis): Pair[] {
  const rankOf = ({ independence: { axes } }: Pair, one: Axis) => AXIS_MARKS.indexOf(markOf(axes[one]));
  // Each rank is one digit, so the keys sort as text.
  const keyOf = (pair: Pair) =>
    [axis ? rankOf(pair, axis) : 0, ...AXES.map((one) => rankOf(pair, one)).sort()].join("");
  return pairs
    .map((pair) => ({ pair, key: keyOf(pair) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ pair }) => pair);
}
