import { groupBy } from "@/lib/base/collections";
import { lastDays } from "@/lib/base/window";
import type { Recent } from "@/lib/model/report";
import type { ReportContext } from "./context";
import { countsIn, mergeDays } from "./days";
import { floorAlarm, floorsOf } from "./floor";
import { type PairHistory, streamDays } from "./history";

const FIELDS = { checker_model: "checkerModel", checker_version: "checkerVersion" } as const;

/** A pair's streams by the checker's model, and by its version, wherever its log has named more than one. */
export function namedParts({ streams, panel }: PairHistory) {
  return (Object.keys(FIELDS) as (keyof typeof FIELDS)[]).flatMap((field) => {
    const named = groupBy(
      streams.filter((stream) => stream[FIELDS[field]]),
      (stream) => stream[FIELDS[field]],
    );
    return panel || named.size < 2 ? [] : [...named].map(([name, own]) => ({ field, name, streams: own }));
  });
}

/** In an A/B test, one model's rejections can clear the floor for another that never rejects. So each has its own alarm. */
export function failingModels({ db, config, window }: ReportContext, pair: PairHistory): Recent["failing_models"] {
  const to = pair.days.at(-1)?.day ?? window.to;
  const inLastWeek = (days: PairHistory["days"]) => countsIn(days, lastDays(7, to)).decided;
  return namedParts(pair).flatMap(({ field, name, streams }) => {
    const own = mergeDays(streams.map(({ id }) => streamDays(db, id, window.to)));
    // One that runs alone is the pair itself.
    if (inLastWeek(own) === 0 || inLastWeek(own) === inLastWeek(pair.days)) return [];
    const { began } = floorAlarm(own, floorsOf(pair.settings.claims), window.to, config);
    return began ? { field, name, days: { from: began, to }, verdicts: countsIn(own, { from: began, to }) } : [];
  });
}
