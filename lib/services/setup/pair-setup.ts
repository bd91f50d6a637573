import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isNode, isScalar, isSeq, type YAMLMap, YAMLSeq } from "yaml";
import { z } from "zod";
import { type Day, dayOf } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { PARTY_KINDS } from "@/lib/model/config/axes";
import { claimOn, type PairName, pairKey, partyNamer, partyOf, settingsOf } from "@/lib/model/config/pairs";
import { type Claim, type Config, declaredFacts } from "@/lib/model/config/schema";
import { name, probability } from "@/lib/model/config/values";
import type { Store } from "@/lib/store/store";
import { catchRateDoubt } from "./catch-rate-doubt";
import { editConfig, literal } from "./edit";

const party = z.strictObject({ kind: z.enum(PARTY_KINDS).optional(), model: name.optional() });

/** What the set-up page asks. Whatever is left out stays as it is. */
export const pairSetup = z.strictObject({
  maker: name,
  checker: name,
  claims: z.strictObject({ error_rate: probability, catch_rate: probability }).optional(),
  apply_to_past: z.boolean().optional().describe("Replace the pair's earlier claims too. A change dates from today."),
  maker_party: party.optional(),
  checker_party: party.optional(),
  ...declaredFacts.shape,
});
export type PairSetup = z.infer<typeof pairSetup>;

/** Writes a pair's answers into the config file. Only what differs from the settings in force is touched. */
export function setUpPair(store: Store, setup: PairSetup, by: string, now: number): void {
  editConfig(store, { by, now }, (document, before) => {
    refuseRawNames(before, setup);
    const { maker, checker, claims, apply_to_past, maker_party, checker_party, ...facts } = setup;
    const pair = pairNode(document, before, setup);
    setChanged(() => pair, facts, settingsOf(before, setup));
    if (claims) setClaims(document, pair, before, { ...setup, claims }, dayOf(now, before.timezone));
    setChanged(() => partyNode(document, maker), maker_party, partyOf(before, maker));
    setChanged(() => partyNode(document, checker), checker_party, partyOf(before, checker));

    return (after) => {
      if (isDeepStrictEqual(allBut(before, setup), allBut(after, setup))) return;
      throw new UserError("Other settings share this pair's through a YAML anchor. Edit the file by hand.", 409);
    };
  });
}

function refuseRawNames(config: Config, { maker, checker }: PairName): void {
  for (const raw of [maker, checker]) {
    const pooled = partyNamer(config)(raw);
    if (pooled !== raw) throw new UserError(`${raw} is pooled into ${pooled}. Set up the pair under that name.`);
  }
}

function setChanged(map: () => YAMLMap, wanted: object = {}, inForce: Record<string, unknown> = {}): void {
  for (const [key, value] of Object.entries(wanted)) {
    if (value !== undefined && value !== inForce[key]) map().set(key, literal(value));
  }
}

function setClaims(document: Document, pair: YAMLMap, config: Config, setup: WithClaims, today: Day): void {
  const { claims, apply_to_past } = setup;
  const history = settingsOf(config, setup).claims ?? [];
  const isSame = (claim?: Claim) => claim?.error_rate === claims.error_rate && claim.catch_rate === claims.catch_rate;
  const doubt = history.some(isSame) ? undefined : catchRateDoubt(claims.catch_rate);
  if (doubt) throw new UserError(doubt);
  const claimNode = (claim: Claim) => document.createNode(claim, { flow: true });
  const written = pair.get("claims", true);

  // First claims cover all history, since there is no earlier floor to keep.
  if (apply_to_past || history.length === 0) {
    if (history.length === 1 && !history[0]?.from && isSame(history[0])) return;
    if (isMap(written) && !written.has("from")) setChanged(() => written, claims, history.at(-1));
    else pair.set("claims", Object.assign(claimNode(claims), commentsOf(written)));
    return;
  }
  if (isSame(claimOn(history, today))) return;

  const list = isSeq(written) ? written : new YAMLSeq<unknown>();
  // Claims that come through an alias or a merge key are written out, since others may share them.
  const own = config.pairs.find((other) => pairKey(other) === pairKey(setup))?.claims ?? [];
  if (!isSeq(written)) list.items = isMap(written) ? [written] : own.map(claimNode);
  const todays = list.items.find((item) => isMap(item) && item.get("from") === today);
  if (isMap(todays)) setChanged(() => todays, claims);
  else list.add(claimNode({ from: today, ...claims }));
  pair.set("claims", list);
}

type WithClaims = PairSetup & Required<Pick<PairSetup, "claims">>;

function commentsOf(node: unknown) {
  return isNode(node) ? { comment: node.comment, commentBefore: node.commentBefore } : {};
}

function pairNode(document: Document, config: Config, { maker, checker }: PairName): YAMLMap {
  const list = collectionAt(document, ["pairs"], []);
  const index = config.pairs.findIndex((pair) => pair.maker === maker && pair.checker === checker);
  if (isSeq(list) && index < 0) list.add(document.createNode({ maker: literal(maker), checker: literal(checker) }));
  return writable(isSeq(list) && list.items.at(index));
}

function partyNode(document: Document, party: string): YAMLMap {
  const parties = writable(collectionAt(document, ["parties"], {}));
  // YAML reads the key `7` as a number.
  const key = parties.items.find((item) => String(item.key) === party)?.key ?? party;
  return writable(collectionAt(document, ["parties", key], {}));
}

/** A section that is absent, or whose lines are all commented out, is made. Its comments stay. */
function collectionAt(document: Document, path: unknown[], empty: object): unknown {
  const node = document.getIn(path, true);
  if (isNode(node) && !(isScalar(node) && node.value === null)) return node;
  const made = document.createNode(empty);
  const { commentBefore, comment } = commentsOf(node);
  made.commentBefore = [commentBefore, comment].filter(Boolean).join("\n") || undefined;
  document.setIn(path, made);
  return made;
}

function writable(node: unknown): YAMLMap {
  if (isMap(node)) return node;
  throw new UserError("This part of the config is written as a YAML alias. Edit the file by hand.", 409);
}

function allBut(config: Config, pair: PairName) {
  return {
    ...config,
    pairs: config.pairs.filter((other) => pairKey(other) !== pairKey(pair)),
    parties: Object.entries(config.parties).filter(([party]) => party !== pair.maker && party !== pair.checker),
  };
}
