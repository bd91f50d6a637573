import type { Db } from "@/db/connection";
import { compareText, groupBy } from "@/lib/base/collections";
import { addDays, type Day, dayOf } from "@/lib/base/days";
import { dayName } from "@/lib/base/format";
import { type PairName, pairKey } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { configEvent } from "@/lib/model/events/config";
import { readEvents } from "@/lib/store/queries/events";
import type { Stream } from "@/lib/store/queries/streams";
import { streamDays } from "./history";
import { pooledPairs } from "./pooling";

const ROLES = ["checker", "maker"] as const;
type Role = (typeof ROLES)[number];

export interface ModelChange {
  day: Day;
  role: Role;
  from: string;
  to: string;
}

export type ChangesOf = (pair: PairName) => ModelChange[];

/** A model seen within this many of the pair's active days is still in use, so mixed traffic is no change. */
const IN_USE_DAYS = 7;
/** How long before an alarm opens a change of model may still be its cause. */
const SUSPECT_DAYS = 45;

/** Gives each day up to `to` on which a pair's log, or the config, moved to another model or version. Oldest first. */
export function modelChangeFinder(db: Db, config: Config, to: Day): ChangesOf {
  const streams = new Map(pooledPairs(db, config).map((pair) => [pairKey(pair), pair.streams]));
  const versions = readEvents(db, configEvent).map(({ at, data }) => ({
    day: dayOf(at, config.timezone),
    parties: (data.settings.parties ?? {}) as Record<string, { model?: string; version?: string } | null>,
  }));

  function declared(role: Role, name: string): ModelChange[] {
    const named = versions.flatMap(({ day, parties }) => {
      const model = [parties[name]?.model, parties[name]?.version].filter(Boolean).join(" ");
      return model && day <= to ? [{ day, model }] : [];
    });
    return named.flatMap(({ day, model }, index) => {
      const from = named[index - 1]?.model;
      return from && from !== model ? [{ day, role, from, to: model }] : [];
    });
  }

  return (pair) =>
    ROLES.flatMap((role) => [
      ...logged(db, role, streams.get(pairKey(pair)) ?? [], to),
      ...declared(role, pair[role]),
    ]).sort((a, b) => compareText(a.day, b.day));
}

/** Names the change that may have caused a fault which showed on `began`. Empty if there is none. */
export function suspectedChangeSentence(changes: ModelChange[], began: Day): string {
  const change = changes.findLast(({ day }) => day <= began && day >= addDays(began, -SUSPECT_DAYS));
  return change ? `On ${dayName(change.day)} the ${change.role} changed from ${change.from} to ${change.to}.` : "";
}

function logged(db: Db, role: Role, streams: Stream[], to: Day): ModelChange[] {
  const named = streams
    .map((stream) => ({ id: stream.id, model: stream[`${role}Model`] }))
    .filter(({ model }) => model);
  if (new Set(named.map(({ model }) => model)).size < 2) return [];
  const sightings = named
    .flatMap(({ id, model }) => streamDays(db, id, to).map(({ day }) => ({ day, model })))
    .sort((a, b) => compareText(a.day, b.day) || compareText(a.model, b.model));
  const days = [...groupBy(sightings, ({ day }) => day)];
  return days.flatMap(([day, seen], index) => {
    const inUse = days.slice(Math.max(0, index - IN_USE_DAYS), index).flatMap(([, earlier]) => earlier);
    const arrival = seen.find(({ model }) => !inUse.some((earlier) => earlier.model === model));
    const from = inUse.at(-1)?.model;
    return arrival && from ? [{ day, role, from, to: arrival.model }] : [];
  });
}
