import { pairName } from "@/lib/base/format";
import type { PairReport } from "@/lib/model/report";

/** Explains a configured pair with no verdicts and a logged one whose names differ only in case or spacing. */
export function lookalikeSentence(pair: PairReport, pairs: readonly PairReport[]): string | undefined {
  if (pair.configured && !isIdle(pair)) return undefined;
  const twin = pairs.find(
    (other) =>
      (pair.configured ? !other.configured : other.configured && isIdle(other)) &&
      folded(other.maker) === folded(pair.maker) &&
      folded(other.checker) === folded(pair.checker),
  );
  if (!twin) return undefined;
  const [listed, logged] = pair.configured ? [pair, twin] : [twin, pair];
  return `The config's “${pairName(listed)}” and the log's “${pairName(logged)}” differ only in case or spacing, so they count as two pairs. Spell the config's as the log does.`;
}

function isIdle({ verdicts }: PairReport): boolean {
  return verdicts.decided + verdicts.undecided === 0;
}

function folded(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, "");
}
