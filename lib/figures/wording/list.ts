import { z } from "zod";
import { compareText } from "@/lib/base/collections";
import { windowQuery } from "@/lib/base/window";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { STATE_NAMES } from "@/lib/model/catalogue/states";
import { AXES } from "@/lib/model/config/axes";
import type { PairReport, Report } from "@/lib/model/report";
import { balancedAccuracy } from "@/lib/stats/accuracy";

const SORTS = ["state", "name", "verdicts", "rate", "floor", "catch", "independence"] as const;
export type Sort = (typeof SORTS)[number];

/** What the Pairs page keeps in its URL. */
export const pairsQuery = windowQuery.extend({
  view: z.enum(["list", "independence", "grid"]).default("list"),
  show: z.enum(STATE_NAMES).optional(),
  q: z.string().optional(),
  checker: z.string().optional(),
  sort: z.enum(SORTS).default("state"),
  /** The axis that the independence map is sorted by. */
  axis: z.enum(AXES).optional(),
  order: z.enum(["asc", "desc"]).default("asc"),
  page: z.coerce.number().int().min(1).default(1),
});
export type PairsQuery = z.infer<typeof pairsQuery>;

const VALUES: Record<Exclude<Sort, "state" | "name">, (pair: PairReport) => number | null | undefined> = {
  verdicts: ({ current }) => current.verdicts.decided,
  rate: ({ current }) => current.disagreement?.rate,
  floor: ({ recent }) => recent.floor,
  // By catch alone, a checker that rejects at random would come first.
  catch: ({ current }) => {
    const { estimate, falseRejection } = measuredCatch(current) ?? {};
    return typeof estimate?.rate === "number" && typeof falseRejection === "number"
      ? balancedAccuracy(estimate.rate, falseRejection)
      : null;
  },
  independence: ({ independence: { score, out_of } }) => (out_of > 0 ? score / out_of : null),
};

/** The pairs whose names fit a query, worst first. Each word of `q` must be in the maker's or the checker's name. */
export function namedPairs({ pairs }: Report, { q, checker }: Pick<PairsQuery, "q" | "checker">): PairReport[] {
  return pairs.filter(
    (pair) => nameFits(`${pair.maker} ${pair.checker}`, q) && (checker === undefined || pair.checker === checker),
  );
}

function nameFits(name: string, q = ""): boolean {
  const words = q.toLowerCase().split(/\s+/);
  return words.every((word) => name.toLowerCase().includes(word));
}

/** A grid says more than a list only where a maker has several checkers and a checker has several makers. */
export function suitsGrid(pairs: readonly Pick<PairReport, "maker" | "checker">[]): boolean {
  return (["maker", "checker"] as const).every((role) => new Set(pairs.map((pair) => pair[role])).size < pairs.length);
}

/** Sorts rows that are worst first. An unknown value comes last in either direction. */
export function sortPairs(rows: PairReport[], { sort, order }: Pick<PairsQuery, "sort" | "order">): PairReport[] {
  const sign = order === "asc" ? 1 : -1;
  if (sort === "state") return order === "asc" ? rows : rows.toReversed();
  return rows.toSorted((a, b) => {
    if (sort === "name") return sign * (compareText(a.maker, b.maker) || compareText(a.checker, b.checker));
    const [first, second] = [VALUES[sort](a) ?? null, VALUES[sort](b) ?? null];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return sign * (first - second);
  });
}
