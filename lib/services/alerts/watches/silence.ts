import { DateTime, Duration } from "luxon";
import { DAY_MS } from "@/lib/base/days";
import { pairName } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { adviceFor } from "@/lib/figures/wording/advice";
import type { AlertFacts } from "@/lib/model/alerts";
import { pairKey } from "@/lib/model/config/pairs";
import { type Config, configSchema } from "@/lib/model/config/schema";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { configVersions } from "@/lib/store/queries/config";
import type { LastHeard } from "@/lib/store/queries/last-heard";
import { lastEventOf, lastVerdictOf } from "@/lib/store/queries/last-heard";
import { type Condition, conditionKey, newCondition } from "./condition";
import { type Watch, type WatchContext, withdrawn } from "./watch";

const DEFAULT_SILENT_AFTER = 7 * DAY_MS;

/** Something that the config names, and that events are therefore expected from. */
interface Feed extends Pick<AlertFacts, "kind" | "key" | "subject" | "about" | "evidence"> {
  silentAfter?: number;
  last: LastHeard | undefined;
  isIn(config: Config): boolean;
}

/** Configured pairs, panels and sources that have gone quiet, or have never been heard from. */
export const watchSilence: Watch = (context) => {
  const feeds = [...sourceFeeds(context), ...pairFeeds(context), ...panelFeeds(context)];
  const configuredAt = configuredSince(context);
  const silent = feeds.flatMap((feed) => {
    const since = feed.last?.at ?? configuredAt(feed);
    return context.now - since > (feed.silentAfter ?? DEFAULT_SILENT_AFTER) ? { feed, since } : [];
  });
  const silentSources = new Set(silent.map(({ feed }) => feed.about.source));
  const sourceExplains = ({ about, last }: Feed) => !about.source && last && silentSources.has(last.source);
  return {
    conditions: silent.map(({ feed, since }) => ({ ...condition(context, feed, since), held: sourceExplains(feed) })),
    endingOf({ key, heard = 0 }) {
      const feed = feeds.find((candidate) => candidate.key === key);
      if (!feed) return withdrawn("It was taken out of the config.");
      if (!feed.last || feed.last.at <= heard) return withdrawn("Its silent_after was raised.");
      return {
        resolution: "recovered",
        summary: `Events are arriving again. The latest was on ${timeName(context, feed.last.at)}.`,
      };
    },
  };
};

function condition(context: WatchContext, feed: Feed, since: number): Condition {
  const { silentAfter = DEFAULT_SILENT_AFTER, last, isIn: _isIn, ...facts } = feed;
  const limit = Duration.fromMillis(silentAfter, { locale: "en" }).shiftTo("days", "hours", "minutes", "seconds");
  const { cause } = adviceFor("silent", "unsettled");
  const seen = last ? "Its last event was on" : "Nothing has arrived since it was configured on";
  return newCondition(feed.kind, [], {
    ...facts,
    title: `${feed.about.source ? "The source " : ""}${feed.subject} is silent`,
    heard: since,
    summary: `${seen} ${timeName(context, since)}, more than ${limit.removeZeros().toHuman()} ago.${feed.about.source ? "" : ` ${cause}`}`,
  });
}

function pairFeeds(context: WatchContext): Feed[] {
  return context.histories
    .filter(({ configured }) => configured)
    .map((pair) => {
      const about = { maker: pair.maker, checker: pair.checker };
      return {
        kind: "pair_silent",
        key: conditionKey("pair_silent", pair.maker, pair.checker),
        subject: pairName(pair),
        about,

        evidence: evidenceHref({ ...about, type: "verdict" }),
        silentAfter: pair.settings.silent_after,
        last: lastVerdict(context, [pair]),
        isIn: ({ pairs }) => pairs.some((other) => pairKey(other) === pairKey(pair)),
      };
    });
}

/** A panel that the config pairs with a maker is watched as that pair. */
function panelFeeds(context: WatchContext): Feed[] {
  const { config, histories } = context;
  return Object.entries(config.panels)
    .filter(([panel]) => !config.pairs.some(({ checker }) => checker === panel))
    .map(([panel, { silent_after }]) => ({
      kind: "panel_silent",
      key: conditionKey("panel_silent", panel),
      subject: panel,
      about: { checker: panel },

      silentAfter: silent_after ?? config.defaults.silent_after,
      last: lastVerdict(
        context,
        histories.filter(({ checker }) => checker === panel),
      ),
      isIn: ({ panels }) => Object.hasOwn(panels, panel),
    }));
}

function sourceFeeds({ db, config, window }: WatchContext): Feed[] {
  return Object.entries(config.sources).map(([source, settings]) => ({
    kind: "source_silent",
    key: conditionKey("source_silent", source),
    subject: source,
    about: { source },

    evidence: evidenceHref({ source }),
    silentAfter: settings.silent_after ?? config.defaults.silent_after,
    last: lastEventOf(db, source, instantsOf(window, config.timezone).end),
    isIn: ({ sources }) => Object.hasOwn(sources, source),
  }));
}

function lastVerdict({ db, config, window }: WatchContext, pairs: PairHistory[]): Feed["last"] {
  const streams = pairs.flatMap(({ panel, streams }) => panel?.streams ?? streams);
  return lastVerdictOf(db, streams, instantsOf(window, config.timezone).end);
}

/** Gives the time from which the config has named a feed without a break. */
function configuredSince({ db, now }: WatchContext): (feed: Feed) => number {
  let versions: { at: number; config: Config | undefined }[] | undefined;
  return ({ isIn }) => {
    versions ??= configVersions(db).map(({ at, data }) => ({ at, config: configSchema.safeParse(data.settings).data }));
    return versions[versions.findLastIndex(({ config }) => config && !isIn(config)) + 1]?.at ?? now;
  };
}

function timeName({ config }: WatchContext, at: number): string {
  return DateTime.fromMillis(at, { zone: config.timezone, locale: "en" }).toFormat("d LLL yyyy 'at' HH:mm");
}
