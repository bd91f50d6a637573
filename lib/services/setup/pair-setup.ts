import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Day, dayOf } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { buildSuggestion } from "@/lib/figures/report/comparison";
import { PARTY_KINDS } from "@/lib/model/config/axes";
import { type PairName, pairKey, partyNamer, partyOf, settingsOf } from "@/lib/model/config/pairs";
import { type Config, declaredFacts } from "@/lib/model/config/schema";
import { name } from "@/lib/model/config/values";
import type { SuggestedClaims } from "@/lib/model/suggested-claims";
import { isOffered } from "@/lib/model/suggested-claims";
import type { Store } from "@/lib/store/store";
import { applyToPast, changedClaims, newClaims, rates, ratesOn, setClaims } from "./claims";
import { editConfig } from "./edit";
import { entryNode, pairNode, setChanged } from "./nodes";
import { changedAnswers } from "./stale";

const party = z.strictObject({ kind: z.enum(PARTY_KINDS).nullish(), model: name.nullish(), family: name.nullish() });
const { sees, checks, configured_by, goal, on_error, rejection } = declaredFacts.shape;

const answers = z.strictObject({
  claims: rates.optional(),
  maker_party: party.optional(),
  checker_party: party.optional(),
  sees: sees.nullable(),
  checks: checks.nullable(),
  configured_by: configured_by.nullable(),
  goal: goal.nullable(),
  on_error: on_error.nullable(),
  rejection: rejection.nullable(),
});
export type PairAnswers = z.infer<typeof answers>;

/** What the set-up page asks. Whatever is left out stays as it is, and null makes a fact unknown again. */
export const pairSetup = answers.extend({
  maker: name,
  checker: name,
  claims: newClaims.optional(),
  apply_to_past: applyToPast,
  was: answers
    .optional()
    .describe("What you last saw. Only what differs from it is written, and a 409 says where that has moved since."),
});
export type PairSetup = z.infer<typeof pairSetup>;

/** A pair's answers as the config has them. A panel is no party, and a maker that checks itself is asked about once. */
export function answersOf(config: Config, pair: PairName, today: Day): PairAnswers {
  const settings = settingsOf(config, pair);
  const partyNamed = (named: string) => {
    const { kind, model, family } = partyOf(config, named) ?? {};
    return { kind, model, family };
  };
  const isParty = pair.checker !== pair.maker && !Object.hasOwn(config.panels, pair.checker);
  return {
    claims: ratesOn(settings.claims, today),
    maker_party: partyNamed(pair.maker),
    checker_party: isParty ? partyNamed(pair.checker) : undefined,
    ...declaredFacts.parse(settings),
  };
}

/** Writes a pair's answers into the config file. Only what differs from the settings in force is touched. */
export function setUpPair(store: Store, setup: PairSetup, by: string, now: number): void {
  editConfig(store, { by, now }, (document, before) => {
    refuseRawNames(before, setup);
    const { maker, checker, claims: _claims, apply_to_past, maker_party, checker_party, was, ...given } = setup;
    const today = dayOf(now, before.timezone);
    const settings = settingsOf(before, setup);
    const changed = <Answers extends object>(wanted: Answers, seen: object = {}, inForce: object = {}) =>
      was ? changedAnswers(wanted, seen, inForce) : wanted;

    const pair = pairNode(document, before, setup);
    const facts = changed(given, was, settings);
    setChanged(() => pair, facts, settings);

    const claims = changedClaims(setup, ratesOn(settings.claims, today));
    if (claims) {
      const history = settings.claims ?? [];
      const own = before.pairs.find((other) => pairKey(other) === pairKey(setup))?.claims ?? [];
      const coversPast = apply_to_past || (history.length === 0 && !claims.from);
      const dated = coversPast ? datedIfMeasured(store, { ...setup, claims }, now) : claims;
      setClaims(document, pair, { claims: dated, apply_to_past, history, own, today });
    }

    const parties = [
      { named: maker, wanted: changed(maker_party ?? {}, was?.maker_party, partyOf(before, maker)) },
      { named: checker, wanted: changed(checker_party ?? {}, was?.checker_party, partyOf(before, checker)) },
    ];
    for (const { named, wanted } of parties)
      setChanged(() => entryNode(document, "parties", named), wanted, partyOf(before, named));

    return (after) => {
      refuseInherited(facts, settingsOf(after, setup));
      for (const { named, wanted } of parties) refuseInherited(wanted, partyOf(after, named));
      if (isDeepStrictEqual(allBut(before, setup), allBut(after, setup))) return;
      throw new UserError("Other settings share this pair's through a YAML anchor. Edit the file by hand.", 409);
    };
  });
}

/** The suggested claims are dated however they arrive, or the data that they were read off would confirm them. */
function datedIfMeasured(store: Store, setup: PairSetup & Required<Pick<PairSetup, "claims">>, now: number) {
  if (!isOffered(suggestionFor(store, setup, now), setup.claims)) return setup.claims;
  if (setup.apply_to_past)
    throw new UserError("These claims were measured on the past, so it cannot test them. Let them count from today.");
  return { ...setup.claims, from: dayOf(now, store.config().timezone) };
}

/** What a pair could claim from today. Undefined for a pair that nothing names yet. */
export function suggestionFor(store: Store, name: PairName, now: number): SuggestedClaims | undefined {
  return buildSuggestion(store.db, store.config(), name, now);
}

function refuseInherited(wanted: object, after: Record<string, unknown> = {}): void {
  for (const [key, value] of Object.entries(wanted)) {
    if (value === null && after[key] !== undefined)
      throw new UserError(`\`${key}\` comes from a panel or a YAML merge key. Remove it there, in the file.`, 409);
  }
}

function refuseRawNames(config: Config, { maker, checker }: PairName): void {
  for (const raw of [maker, checker]) {
    const pooled = partyNamer(config)(raw);
    if (pooled !== raw) throw new UserError(`${raw} is pooled into ${pooled}. Set up the pair under that name.`);
  }
}

function allBut(config: Config, pair: PairName) {
  return {
    ...config,
    pairs: config.pairs.filter((other) => pairKey(other) !== pairKey(pair)),
    parties: Object.entries(config.parties).filter(([party]) => party !== pair.maker && party !== pair.checker),
  };
}
