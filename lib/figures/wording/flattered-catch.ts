import { counted } from "@/lib/base/format";
import type { CanaryFigures } from "@/lib/model/report";
import { discriminates, MIN_OF_EACH_KIND } from "@/lib/stats/diagnosis";
import { isUnder } from "@/lib/stats/is-under";

type Trials = Pick<CanaryFigures, "bad" | "caught" | "good" | "false_rejections">;

/** Why a catch rate is no good news, from the first known-good canary on. The pair's state waits for more trials than this does. */
export function rejectsGoodWarning({ bad, caught, good, false_rejections }: Trials, scope: "run" | "pair" = "pair") {
  if (caught === 0 || false_rejections === 0) return undefined;
  const [ofBad, ofGood] = [caught / bad, false_rejections / good];
  const isAlike = !discriminates(ofBad, ofGood);
  if (!isAlike && ofGood <= 0.5) return undefined;
  const often = discriminates(ofGood, ofBad) ? "more often than" : "about as often as";
  const lacking = [
    good < MIN_OF_EACH_KIND && counted(MIN_OF_EACH_KIND - good, "more known-good canary", "more known-good canaries"),
    bad < MIN_OF_EACH_KIND && counted(MIN_OF_EACH_KIND - bad, "more known-bad canary", "more known-bad canaries"),
  ].filter(Boolean);
  const settle = ` It takes ${MIN_OF_EACH_KIND} of each to settle whether it tells them apart: ${lacking.join(" and ")}${scope === "run" ? " than this run had" : ""}.`;
  return {
    title: isAlike ? `It rejected good work ${often} bad` : "It rejected most of the good work too",
    detail: `It rejected ${false_rejections} of ${counted(good, "known-good canary", "known-good canaries")}, so its catch rate does not show that it finds faults.${lacking.length > 0 ? settle : ""}`,
  };
}

type Caught = Pick<CanaryFigures, "bad" | "caught" | "catch">;

/** A first run is too small for its intervals to part, so a wide gap on a handful of each warns too. */
const WIDE_GAP = { size: 0.4, fewest: 5 };

/** A library item may be rejected only for being off the checker's topic, which an altered copy of its own work cannot be. */
export function easyLibraryWarning({ mutants, library }: { mutants: Caught; library: Caught }) {
  if (!mutants.catch || !library.catch) return undefined;
  const isWide =
    Math.min(mutants.bad, library.bad) >= WIDE_GAP.fewest &&
    !isUnder(library.catch.rate - mutants.catch.rate, WIDE_GAP.size);
  if (!isWide && library.catch.low <= mutants.catch.high) return undefined;
  return {
    title: "Library items may flatter its catch rate",
    detail: `It caught ${library.caught} of ${counted(library.bad, "library item")}, but only ${mutants.caught} of ${counted(mutants.bad, "altered copy", "altered copies")} of the work that it really judges. It may reject library items for being off its topic, so go by the altered copies.`,
  };
}
