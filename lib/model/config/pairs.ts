import type { Day } from "@/lib/base/days";
import type { Claim, Config, PairSettings, Party } from "./schema";

export interface PairName {
  maker: string;
  checker: string;
}

/** A pair's names as one map key. */
export function pairKey({ maker, checker }: PairName): string {
  return JSON.stringify([maker, checker]);
}

/** Gives the party that a raw name belongs to: the one of that name, else the first whose `match` fits, else itself. */
export function partyNamer(config: Config): (raw: string) => string {
  const patterns = Object.entries(config.parties).flatMap(([name, party]) =>
    party.match.map((pattern) => ({ name, fits: wildcard(pattern) })),
  );
  return (raw) => (partyOf(config, raw) ? raw : (patterns.find(({ fits }) => fits.test(raw))?.name ?? raw));
}

/** Names come from logs, so a name such as "constructor" must not find a property of Object. */
export function partyOf(config: Config, name: string): Party | undefined {
  return Object.hasOwn(config.parties, name) ? config.parties[name] : undefined;
}

/** A pair's own settings, over those of the panel that is its checker, over the defaults. */
export function settingsOf(config: Config, { maker, checker }: PairName): PairSettings {
  const own = config.pairs.find((pair) => pair.maker === maker && pair.checker === checker);
  const panel = Object.hasOwn(config.panels, checker) ? config.panels[checker] : undefined;
  const inherited = { ...config.defaults, ...panel };
  // Before a pair's first dated claim, the claims of its panel or of `defaults` apply.
  const firstOwn = own?.claims?.[0];
  const earlier = (inherited.claims ?? []).filter((claim) => !firstOwn || (claim.from ?? "") < (firstOwn.from ?? ""));
  return { maker, checker, ...inherited, ...own, claims: [...earlier, ...(own?.claims ?? [])] };
}

export function claimOn(claims: readonly Claim[] | undefined, day: Day): Claim | undefined {
  return claims?.findLast((claim) => (claim.from ?? "") <= day);
}

/** Cut to 12 digits, so that 0.05 × 0.8 is 0.04 and a pair at exactly 4% is not below it. */
export function floorOf(claim: Pick<Claim, "error_rate" | "catch_rate">): number {
  return Number((claim.error_rate * claim.catch_rate).toPrecision(12));
}

/** `*` stands for any run of characters and `?` for one. Names are not paths, so a slash is nothing special. */
function wildcard(pattern: string): RegExp {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replace(/\*+/g, ".*").replaceAll("?", ".")}$`, "su");
}

/** The part of a config that versions are read from, as written or as parsed. */
export interface Versioned {
  parties?: Record<string, { version?: string | number; model?: string | number }>;
  panels?: Record<string, { seats: (string | number)[] }>;
}

/** A checker's declared version, or the empty string. A panel's changes with any of its seats'. */
export function declaredVersion({ parties = {}, panels = {} }: Versioned, checker: string): string {
  const own = (name: string) => String((Object.hasOwn(parties, name) ? parties[name]?.version : null) ?? "").trim();
  const seats = (Object.hasOwn(panels, checker) ? panels[checker]?.seats : null) ?? [];
  const ofSeats = seats.map(String).flatMap((seat) => (own(seat) ? `${seat} ${own(seat)}` : []));
  return [own(checker), ...ofSeats.sort()].filter(Boolean).join(", ");
}
