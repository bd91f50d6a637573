import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import { type PairCanarySettings, pairCanarySettings, type ViaSettings } from "@/lib/model/config/canaries";
import { type PairName, pairKey, partyNamer, settingsOf } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { type CanaryVia, VIAS } from "@/lib/model/events/canaries";
import { INBOX_CHECKER } from "@/lib/model/events/drafts";
import type { Seats } from "@/lib/model/panel-votes";

/** How a pair's canaries reach its checker. */
export interface Route extends PairName {
  via: CanaryVia;
  settings: PairCanarySettings;
  /** Set where the result is derived from the answers of a panel's seats. */
  panel?: Seats;
  /** Who answers. */
  askers: { checker: string; via: CanaryVia }[];
}

export function routeOf(config: Config, pair: PairName): Route {
  const { maker, checker } = pair;
  const settings = canarySettingsOf(config, pair);
  const via = settings.via && kindOf(settings.via);
  if (settings.challenger && via && via !== "replay") throw new UserError(needsReplay(pair));
  const declared = Object.hasOwn(config.panels, checker) ? config.panels[checker] : undefined;
  if (declared && (!via || via === "pull")) {
    const panel = { seats: declared.seats, needs: declared.needs };
    const askers = panel.seats.map((seat) => ({ checker: seat, via: via ?? seatVia(config, pair, seat) }));
    return { maker, checker, via: via ?? "seats", settings, panel, askers };
  }
  if (!via) throw new UserError(whyNoRoute(config, pair));
  if (via === "inbox" && checker !== INBOX_CHECKER && !config.parties[checker]?.match.includes(INBOX_CHECKER)) {
    throw new UserError(`The Inbox's checker is "${INBOX_CHECKER}", so ${pairName(pair)} cannot use via: inbox.`);
  }
  return { maker, checker, via, settings, askers: [{ checker, via }] };
}

/** The same route with another challenger, for one run. */
export function withChallenger(route: Route, challenger: string | undefined): Route {
  if (challenger === undefined) return route;
  if (route.via !== "replay") throw new UserError(needsReplay(route));
  return { ...route, settings: { ...route.settings, challenger } };
}

function needsReplay(pair: PairName): string {
  return `A challenger is tried in replayed requests, so ${pairName(pair)} needs via: replay.`;
}

/** The pairs whose requests carry a route's canaries: its own, or those of its panel's seats. */
export function replayedAskers({ maker, askers }: Route): PairName[] {
  return askers.filter(({ via }) => via === "replay").map(({ checker }) => ({ maker, checker }));
}

/** Nothing can act on a replay's answer, and moved addresses would not match the request around them. */
export function keepsAddresses(askers: readonly { via: string }[]): boolean {
  return askers.every(({ via }) => via === "replay" || via === "seats");
}

export function canarySettingsOf(config: Config, pair: PairName): PairCanarySettings {
  const own = settingsOf(config, pair).canaries;
  const { inbox } = config.canaries;
  if (own?.via || !inbox || pair.checker !== partyNamer(config)(INBOX_CHECKER))
    return own ?? pairCanarySettings.parse({});
  return { ...(own ?? { ...pairCanarySettings.parse({}), ...inbox }), via: { inbox: true } };
}

/** Whether canaries travel among real proposals, rather than in a call that Dissent makes. */
export function isLivePath(via: string): boolean {
  return via === "pull" || via === "inbox";
}

function kindOf(via: ViaSettings): CanaryVia | undefined {
  return VIAS.find((key) => via[key] !== undefined);
}

function whyNoRoute(config: Config, pair: PairName): string {
  const via = "a `canaries.via` of command, claude_hook, http, openai, replay, pull or inbox";
  if (config.pairs.some((listed) => pairKey(listed) === pairKey(pair))) {
    return `${pairName(pair)} has no way in for canaries, so none is sent. In the config, give that pair ${via}.`;
  }
  const names = config.pairs.filter(({ canaries }) => canaries).map(pairName);
  const others = names.length > 0 ? `These pairs have canaries: ${names.join(", ")}.` : "No pair has canaries yet.";
  return `The config lists no pair ${pairName(pair)}. ${others} To add this one, list it under \`pairs\` with ${via}.`;
}

function seatVia(config: Config, { maker, checker }: PairName, seat: string): CanaryVia {
  const given = canarySettingsOf(config, { maker, checker: seat }).via;
  const via = given && kindOf(given);
  if (via && !isLivePath(via)) return via;
  throw new UserError(
    `The panel ${checker} sends each canary to every member, so ${pairName({ maker, checker: seat })} needs a ` +
      "`canaries.via` of command, claude_hook, http or openai. Or give the panel's own pair `via: pull`.",
  );
}
