import type { Db } from "@/db/connection";
import { groupBy, memoized } from "@/lib/base/collections";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { holdEvent, supersededEvent } from "@/lib/model/events/holds";
import type { Leaf, NewEvent, Origin } from "@/lib/model/events/leaf";
import { type LabelData, labelEvent } from "@/lib/model/events/verdicts";
import { subtractAccepted } from "@/lib/store/imports/progress";
import { appendInTransaction, storedIdentities } from "@/lib/store/ledger/append";
import { type Feed, feedOf } from "@/lib/store/projections/feeders";
import {
  feedersOf,
  hasLabelled,
  heldWithIdentity,
  isAnyHeld,
  isFeeder,
  pairsOnProposal,
  roleOfKey,
} from "@/lib/store/queries/holds";
import { allStreams, idsOf } from "@/lib/store/queries/streams";

/** Whether a name is a writer key's. It goes by the ledger, since the key of a row that is retried may have been revoked. */
export function isWriter(db: Db, name: string): boolean {
  return roleOfKey(db, name) === "writer";
}

/**
 * Gives a test of whether an event must be held: something else feeds its pair or gate, and nothing from this key stands
 * there. Names are pooled first, so that another spelling of a checker is no way in. A send can only add a finding, and is
 * never held.
 */
export function holdTest(db: Db, config: Config, key: string): (event: NewEvent) => boolean {
  const partyFor = memoized(partyNamer(config));
  const pooled = ({ kind, name, maker }: Feed) =>
    kind === "pair" ? `${kind}\0${partyFor(name)}\0${partyFor(maker)}` : `${kind}\0${name}`;
  const feeders = memoized((kind: Feed["kind"]) => groupBy(feedersOf(db, kind), (one) => pooled({ ...one, kind })));
  // Nearly every row is of a pair that its key has fed before, which one look-up shows.
  const isNewTo = (feed: Feed) =>
    !isFeeder(db, feed, key) &&
    (feeders(feed.kind)
      .get(pooled(feed))
      ?.every((other) => other.key !== key) ??
      false);
  const hasLabelledPair = memoized((pair: string) => {
    const streams = allStreams(db).filter(
      ({ maker, checker }) => pooled({ kind: "pair", name: checker, maker }) === pair,
    );
    return hasLabelled(db, key, idsOf(streams));
  });
  return ({ type, data }) => {
    if (type === labelEvent.name) {
      const pairs = pairsOnProposal(db, (data as LabelData).proposal).map((pair): Feed => ({ ...pair, kind: "pair" }));
      return pairs.some((pair) => isNewTo(pair) && !hasLabelledPair(pooled(pair)));
    }
    const feed = feedOf(type, data);
    return feed !== undefined && isNewTo(feed);
  };
}

/**
 * Appends an import's events. Those for which its key is new go last, under a hold. `makeRoom` runs once that is decided,
 * so that a key whose rows are all corrected does not become new.
 */
export function appendOrHold(
  db: Db,
  events: NewEvent[],
  origin: Origin,
  isHeld: ((event: NewEvent) => boolean) | undefined,
  now: number,
  makeRoom?: () => void,
): { leaves: Leaf[]; held: number } {
  const { key = "" } = origin;
  const byHold = isHeld ? groupBy(events, isHeld) : new Map([[false, events]]);
  makeRoom?.();
  supersedeHeld(db, byHold.get(false) ?? [], { key: origin.key }, now);
  const standing = appendInTransaction(db, byHold.get(false) ?? [], origin, now);
  const held = isHeld ? appendInTransaction(db, byHold.get(true) ?? [], origin, now) : [];
  const [first, last] = [held[0]?.seq, held.at(-1)?.seq];
  if (first && last) appendInTransaction(db, [holdEvent.create(now, { key, first, last })], { key }, now);
  return { leaves: [...standing, ...held], held: held.length };
}

/** Taken for a retry of a held row, a row from the right key would be lost when that one is retracted. */
function supersedeHeld(db: Db, events: NewEvent[], origin: { key?: string }, now: number): void {
  const stored = isAnyHeld(db) ? storedIdentities(db, events) : undefined;
  const twins = stored?.size ? heldWithIdentity(db, stored) : [];
  if (twins.length === 0) return;
  for (const same of groupBy(twins, (twin) => `${twin.import} ${twin.source}`).values()) {
    if (same[0]) subtractAccepted(db, { ...same[0], count: same.length });
  }
  appendInTransaction(db, [supersededEvent.create(now, { events: twins.map(({ seq }) => seq) })], origin, now);
}
