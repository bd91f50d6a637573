import { DateTime, Duration } from "luxon";
import { prepared } from "@/db/connection";
import { type AlertFacts, type Condition, conditionKey } from "@/lib/alerts/condition";
import { configVersions } from "@/lib/config/history";
import { pairKey } from "@/lib/config/pairs";
import { type Config, configSchema } from "@/lib/config/schema";
import { evidenceHref } from "@/lib/evidence/filter";
import { pairName } from "@/lib/format";
import { href, pairHref } from "@/lib/links";
import { adviceFor } from "@/lib/pairs/wording";
import type { PairHistory } from "@/lib/report/history";
import { idsOf } from "@/lib/report/pooling";
import { DAY_MS } from "@/lib/time/days";
import { instantsOf } from "@/lib/time/window";
import { type Watch, type WatchContext, withdrawn } from "./watch";

const DEFAULT_SILENT_AFTER = 7 * DAY_MS;

/** Something that the config names, and that events are therefore expected from. */
interface Feed extends Pick<AlertFacts, "kind" | "key" | "subject" | "about" | "page" | "evidence"> {
  silentAfter?: number;
  last: { at: number; source: string } | undefined;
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
  const { cause, next } = adviceFor("silent", "unsettled");
  const seen = last ? "Its last event was on" : "Nothing has arrived since it was configured on";
  return {
    ...facts,
    watch: "silence",
    severity: "warning",
    title: `${feed.about.source ? "The source " : ""}${feed.subject} is silent`,
    heard: since,
    summary: `${seen} ${timeName(context, since)}, more than ${limit.removeZeros().toHuman()} ago.${feed.about.source ? "" : ` ${cause}`}`,
    next: feed.about.source ? "Check that its log is still written, and still reaches Dissent." : next,
  };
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
        page: pairHref(pair),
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
      page: href("/pairs", { checker: panel }),
      silentAfter: silent_after ?? config.defaults.silent_after,
      last: lastVerdict(
        context,
        histories.filter(({ checker }) => checker === panel),
      ),
      isIn: ({ panels }) => Object.hasOwn(panels, panel),
    }));
}

function sourceFeeds({ db, config, window }: WatchContext): Feed[] {
  const lastEvent = prepared<Feed["last"]>(db, LAST_OF_SOURCE);
  return Object.entries(config.sources).map(([source, settings]) => ({
    kind: "source_silent",
    key: conditionKey("source_silent", source),
    subject: source,
    about: { source },
    page: "/sources",
    evidence: evidenceHref({ source }),
    silentAfter: settings.silent_after ?? config.defaults.silent_after,
    last: lastEvent.get(instantsOf(window, config.timezone).end, source),
    isIn: ({ sources }) => Object.hasOwn(sources, source),
  }));
}

function lastVerdict({ db, config, window }: WatchContext, pairs: PairHistory[]): Feed["last"] {
  const streams = pairs.flatMap(({ panel, streams }) => panel?.streams ?? streams);
  return prepared<Feed["last"]>(db, LAST_OF_STREAMS).get(idsOf(streams), instantsOf(window, config.timezone).end);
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

const LAST_OF_STREAMS = `SELECT events.at, origins.source FROM json_each(?) CROSS JOIN events ON events.seq = (
    SELECT seq FROM events INDEXED BY events_by_stream
    WHERE stream = value AND at < ? AND type = 'verdict' AND NOT retracted ORDER BY at DESC LIMIT 1
  ) LEFT JOIN origins ON origins.id = events.origin ORDER BY events.at DESC LIMIT 1`;

const LAST_OF_SOURCE = `SELECT events.at, origins.source FROM origins CROSS JOIN events ON events.seq = (
    SELECT seq FROM events WHERE origin = origins.id AND at < ? AND NOT retracted ORDER BY at DESC LIMIT 1
  ) WHERE origins.source = ? ORDER BY events.at DESC LIMIT 1`;
