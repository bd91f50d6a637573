import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Db } from "@/db/connection";
import type { Day } from "@/lib/base/days";
import { addDays, dayOf } from "@/lib/base/days";
import type { AlertFacts } from "@/lib/model/alerts";
import type { Kind } from "@/lib/model/catalogue/alerts";
import { FIRST_METHOD, hasMethodChanged, METHOD } from "@/lib/model/method";
import { earliestRecordedAfter } from "@/lib/store/queries/events";
import { note } from "@/lib/store/work/notes";
import { lastPassNote } from "./pass-notes";
import type { Condition, Observation } from "./watches/condition";
import { conditionKey } from "./watches/condition";

/** The method under which the alerts were last evaluated. */
export const alertMethodNote = note("alert-method", z.object({ version: z.int(), kinds: z.array(z.string()) }));

const WHY = "Dissent was upgraded, and now works this out differently.";

/**
 * The first pass after an upgrade may find what was so all along. Such an alert opens, so that the review and `check` show
 * it, but no channel is told. Whatever began after the last pass of the old version is news, and is told as usual.
 * `observeAt` gives what today's method sees at the end of an earlier day.
 */
export function afterUpgrade(
  db: Db,
  observation: Observation,
  zone: string,
  observeAt: (day: Day) => Observation,
): Observation {
  const lastPass = lastPassNote.get(db);
  const then = alertMethodNote.get(db) ?? (lastPass === undefined ? METHOD : FIRST_METHOD);
  if (lastPass === undefined || isDeepStrictEqual(then, METHOD)) return observation;

  const isChanged = ({ kind }: AlertFacts) => hasMethodChanged(then, { kind });
  const firstNews = earliestRecordedAfter(db, lastPass);
  const known = firstNews === undefined ? observation : observeAt(addDays(dayOf(firstNews, zone), -1));
  const history = new Map(known.conditions.map(({ key, makers = [] }) => [key, makers]));
  const isHistory = (condition: Condition) =>
    isChanged(condition) &&
    history.has(condition.key) &&
    (condition.makers ?? []).every((maker) => history.get(condition.key)?.includes(maker));
  return {
    conditions: observation.conditions.map((condition) =>
      isHistory(condition)
        ? {
            ...condition,
            quiet: true,
            summary: `${condition.summary} ${WHY} It was so before the upgrade, so no message was sent about it.`,
          }
        : condition,
    ),
    endingOf(facts) {
      const ending = observation.endingOf(facts);
      return ending && isChanged(facts) ? { ...ending, isFinal: true, summary: `${WHY} ${ending.summary}` } : ending;
    },
  };
}

const FAMILIES: Partial<Record<Kind, Kind>> = {
  floor_breach: "floor_breach",
  checker_breach: "floor_breach",
  catch_alarm: "catch_alarm",
  below_floor: "below_floor",
  pair_silent: "pair_silent",
};

/** Method 1 stored these alerts under a key for each pair. They now have one for each checker. */
export function withCurrentKey(facts: AlertFacts): AlertFacts {
  const family = FAMILIES[facts.kind];
  return family && !facts.makers ? { ...facts, key: conditionKey(family, facts.about.checker ?? "") } : facts;
}
