import { DateTime, Duration } from "luxon";
import { instantsOf } from "@/lib/base/window";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { LONGEST_SILENCE_MS } from "@/lib/figures/pairs/latest";
import type { AlertFacts } from "@/lib/model/alerts";
import { STATES } from "@/lib/model/catalogue/states";
import { pairKey, partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { configSchema } from "@/lib/model/config/schema";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { configVersions } from "@/lib/store/queries/config";
import type { LastHeard } from "@/lib/store/queries/last-heard";
import { lastEventOf, lastVerdictOf } from "@/lib/store/queries/last-heard";
import type { Condition, Ending } from "./condition";
import { conditionKey, newCondition } from "./condition";
import { watchFamily } from "./family";
import type { Watch, WatchContext, WatchedPair } from "./watch";
import { withdrawn } from "./watch";

/** A source or panel that the config names, and that events are therefore expected from. */
interface Feed extends Pick<AlertFacts, "kind" | "subject" | "about" | "evidence"> {
  silentAfter: number;
  last: LastHeard | undefined;
  isIn(config: Config): boolean;
}

/** Configured pairs, panels and sources that have gone quiet, or have never been heard from. */
export const watchSilence: Watch = (context) => {
  const { db, config, now, window } = context;
  const { end } = instantsOf(window, config.timezone);
  const configuredAt = configuredSince(context);
  const lastOf = (pairs: PairHistory[]) =>
    lastVerdictOf(
      db,
      pairs.flatMap(({ panel, streams }) => panel?.streams ?? streams),
      end,
    );
  const silentPairs = [...context.pairs.values()].flatMap(({ report, history }) =>
    report.configured && report.recent.silence ? { history, ...report.recent.silence, last: lastOf([history]) } : [],
  );

  const sources = Object.entries(config.sources).map(
    ([source, { silent_after = config.defaults.silent_after }]): Feed => ({
      kind: "source_silent",
      subject: source,
      about: { source },
      evidence: evidenceHref({ source }),
      // It is missed as soon as any of its pairs is, so that one alert can stand for them all.
      silentAfter:
        silent_after ??
        Math.min(
          LONGEST_SILENCE_MS,
          ...silentPairs.flatMap(({ last, limit_ms }) => (last?.source === source ? limit_ms : [])),
        ),
      last: lastEventOf(db, source, end),
      isIn: ({ sources }) => Object.hasOwn(sources, source),
    }),
  );
  // A panel that the config pairs with a maker is watched as that pair.
  const panels = Object.entries(config.panels)
    .filter(([panel]) => !config.pairs.some(({ checker }) => checker === panel))
    .map(
      ([panel, { silent_after = config.defaults.silent_after }]): Feed => ({
        kind: "panel_silent",
        subject: panel,
        about: { checker: panel },
        silentAfter: silent_after ?? LONGEST_SILENCE_MS,
        last: lastOf(context.histories.filter(({ checker }) => checker === panel)),
        isIn: ({ panels }) => Object.hasOwn(panels, panel),
      }),
    );

  const feeds = [...sources, ...panels];
  const silent = feeds.flatMap((feed) => {
    const since = feed.last?.at ?? configuredAt(feed.isIn);
    return now - since > feed.silentAfter ? { feed, since } : [];
  });
  const sourceExplains = (last?: LastHeard) =>
    last !== undefined && silent.some(({ feed }) => feed.about.source === last.source);

  const heardOf = (pair: WatchedPair) => {
    const since = pair.report.recent.silence?.since;
    return since
      ? Date.parse(since)
      : configuredAt(({ pairs }) => pairs.some((other) => pairKey(other) === pairKey(pair.report)));
  };
  const partyFor = partyNamer(config);
  const seats = new Map(
    context.report.pairs.flatMap(({ maker, recent }) =>
      recent.seats.map(({ checker }) => [pairKey({ maker, checker: partyFor(checker) }), recent.seats] as const),
    ),
  );
  // A declared panel's seat is missed while the others vote. If all stop, the panel's own alert says so.
  const isExpected = ({ report }: WatchedPair) =>
    report.configured || (seats.get(pairKey(report))?.some(({ state }) => state !== "silent") ?? false);
  const ofPairs = watchFamily(context, {
    kind: "pair_silent",
    state: "silent",
    holds: (pair) =>
      isExpected(pair) && now - heardOf(pair) > (pair.report.recent.silence?.limit_ms ?? Number.POSITIVE_INFINITY),
    opens: ({ report, history }) => report.state === "silent" && !sourceExplains(lastOf([history])),
    factsOf: (pairs) => ({ heard: Math.max(...pairs.map(heardOf)) }),
    evidenceOf: () => ({ type: "verdict" }),
    ending: (facts, { pairs }) =>
      ending(
        context,
        facts,
        pairs.some((pair) => pair.report.configured || seats.has(pairKey(pair.report))),
        lastOf(pairs.map(({ history }) => history)),
      ),
  });

  return {
    conditions: [
      ...ofPairs.conditions,
      ...silent.map(({ feed, since }) => ({
        ...condition(context, feed, since),
        held: !feed.about.source && sourceExplains(feed.last),
      })),
    ],
    endingOf(facts) {
      if (facts.kind === "pair_silent") return ofPairs.endingOf(facts);
      const feed = feeds.find(({ kind, subject }) => conditionKey(kind, subject) === facts.key);
      return ending(context, facts, feed !== undefined, feed?.last);
    },
  };
};

function ending(context: WatchContext, { heard = 0 }: AlertFacts, isConfigured: boolean, last?: LastHeard): Ending {
  if (!isConfigured) return withdrawn("It was taken out of the config.");
  if (!last || last.at <= heard) return withdrawn("Its silent_after was raised.");
  return {
    resolution: "recovered",
    summary: `Events are arriving again. The latest was on ${timeName(context, last.at)}.`,
  };
}

function condition(
  context: WatchContext,
  { kind, subject, about, evidence, silentAfter, last }: Feed,
  since: number,
): Condition {
  const limit = Duration.fromMillis(silentAfter, { locale: "en" }).shiftTo("days", "hours", "minutes", "seconds");
  const seen = last ? "Its last event was on" : "Nothing has arrived since it was configured on";
  return newCondition(kind, [subject], {
    subject,
    about,
    evidence,
    title: `${about.source ? "The source " : ""}${subject} is silent`,
    heard: since,
    summary: `${seen} ${timeName(context, since)}, more than ${limit.removeZeros().toHuman({ maximumFractionDigits: 0 })} ago.${about.source ? "" : ` ${STATES.silent.cause}`}`,
  });
}

/** Gives the time from which the config has named something without a break. */
function configuredSince({ db, now }: WatchContext): (isIn: Feed["isIn"]) => number {
  let versions: { at: number; config: Config | undefined }[] | undefined;
  return (isIn) => {
    versions ??= configVersions(db).map(({ at, data }) => ({ at, config: configSchema.safeParse(data.settings).data }));
    return versions[versions.findLastIndex(({ config }) => config && !isIn(config)) + 1]?.at ?? now;
  };
}

function timeName({ config }: WatchContext, at: number): string {
  return DateTime.fromMillis(at, { zone: config.timezone, locale: "en" }).toFormat("d LLL yyyy 'at' HH:mm");
}
