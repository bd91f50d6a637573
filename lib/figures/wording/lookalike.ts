import { groupBy } from "@/lib/base/collections";
import { pairName } from "@/lib/base/format";
import type { PairReport } from "@/lib/model/report";

/** A report's pairs are grouped once, since thousands of them may ask. */
const byFoldedName = new WeakMap<readonly PairReport[], Map<string, PairReport[]>>();

/** Explains a configured pair with no verdicts and a logged one whose names differ only in case or spacing. */
export function lookalikeSentence(pair: PairReport, pairs: readonly PairReport[]): string | undefined {
  if (pair.configured && !isIdle(pair)) return undefined;
  const alike = byFoldedName.get(pairs) ?? groupBy(pairs, foldedKey);
  byFoldedName.set(pairs, alike);
  const twin = alike
    .get(foldedKey(pair))
    ?.find((other) => (pair.configured ? !other.configured : other.configured && isIdle(other)));
  if (!twin) return undefined;
  const [listed, logged] = pair.configured ? [pair, twin] : [twin, pair];
  return `The config's “${pairName(listed)}” and the log's “${pairName(logged)}” differ only in case or spacing, so they count as two pairs. Spell the config's as the log does.`;
}

function isIdle({ verdicts }: PairReport): boolean {
  return verdicts.decided + verdicts.undecided === 0;
}

function foldedKey({ maker, checker }: PairReport): string {
  return `${folded(maker)} ${folded(checker)}`;
}

function folded(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}
