import type { Db } from "@/db/connection";
import { addDays, dayOf, startOfDay } from "@/lib/base/days";
import { keyEvent } from "@/lib/model/access";
import { type StandingRule, transportFor } from "@/lib/model/config/gate";
import { type Config, configSchema } from "@/lib/model/config/schema";
import { configVersions, currentVersionHash } from "@/lib/store/queries/config";
import { readEvents } from "@/lib/store/queries/events";
import { hasClockReached, type StandingUse, standingUsesSince } from "@/lib/store/queries/standing";
import { areAllAmong } from "./decide";

/** A standing approval as it stands now. */
export interface RuleStatus extends StandingRule {
  state: "active" | "used_up" | "ended" | "key_revoked" | "no_key" | "no_transport" | "not_addressed";
  /** The name of the agent key that it is for, or was for. */
  holder?: string;
  usedToday: number;
}

/** Every standing approval in the config. All of it is read from the ledger, so no restart or rebuild resets anything. */
export function standingRules(db: Db, { gate, timezone }: Config, now: number): RuleStatus[] {
  if (gate.standing.length === 0) return [];
  const writtenAt = ruleHistory(db);
  const keys = keyHistory(db);
  const uses = standingUsesSince(db, startOfDay(dayOf(now, timezone), timezone));
  const held = gate.standing.map((rule) => {
    const since = writtenAt(({ key, action_class }) => key === rule.key && action_class === rule.action_class);
    // A name can be given to a new key, which the owner never trusted with this rule.
    const key =
      keys.find(({ ids }) => ids.includes(rule.key)) ??
      keys.find(({ name, revoked = Infinity }) => name === rule.key && revoked >= since);
    return { ...rule, holder: key?.name, isRevoked: key?.revoked !== undefined };
  });
  return held.map(({ isRevoked, ...rule }) => {
    const usedToday = uses.filter((use) => countsAgainst(use, rule, held)).length;
    const end = startOfDay(addDays(rule.until, 1), timezone);
    const endWritten = writtenAt(({ key, until }) => key === rule.key && until === rule.until);
    const status = (state: RuleStatus["state"]) => ({ ...rule, state, usedToday });
    if (now >= end || hasClockReached(db, end, endWritten)) return status("ended");
    if (rule.holder === undefined) return status("no_key");
    if (isRevoked) return status("key_revoked");
    const transport = transportFor(gate, rule.action_class);
    if (!transport?.addressed) return status(transport ? "not_addressed" : "no_transport");
    return status(usedToday >= rule.max_per_day ? "used_up" : "active");
  });
}

type HeldRule = StandingRule & { holder?: string };

/**
 * A use counts against the rule of its name. So that no edit frees it, it also counts against each rule for its key and
 * class that covers its recipients, and against all of them once its own rule is gone.
 */
function countsAgainst(use: StandingUse, rule: HeldRule, rules: HeldRule[]): boolean {
  if (use.rule === rule.name) return true;
  const isAlike = ({ holder, action_class }: HeldRule) => holder === use.actor && action_class === use.action_class;
  const hasOwnRule = rules.some((other) => other.name === use.rule && isAlike(other));
  return isAlike(rule) && (!hasOwnRule || areAllAmong(use.recipients ?? [], rule.recipients));
}

/** Gives the number of the config event since which there has always been such a rule. */
function ruleHistory(db: Db): (fits: (rule: StandingRule) => boolean) => number {
  const versions = ruleVersions(db);
  return (fits) => versions[versions.findLastIndex(({ rules }) => !rules.some(fits)) + 1]?.seq ?? Infinity;
}

const parsed = new WeakMap<Db, { upTo?: string; versions: { seq: number; rules: StandingRule[] }[] }>();

/**
 * Parsing every version is slow, and a send holds the write lock meanwhile. The ledger only grows, so the result stands
 * until another version is the latest. That is told by its hash, since a rolled-back event's number is used again.
 */
function ruleVersions(db: Db) {
  const upTo = currentVersionHash(db);
  const known = parsed.get(db);
  if (known && known.upTo === upTo) return known.versions;
  const versions = configVersions(db).map(({ seq, data }) => ({
    seq,
    rules: configSchema.parse({ gate: data.settings.gate }).gate.standing,
  }));
  parsed.set(db, { upTo, versions });
  return versions;
}

/** Every agent key there has been, oldest first. A rotation gives a key another id, and it stays the same key. */
function keyHistory(db: Db) {
  const keys: { name: string; ids: string[]; revoked?: number }[] = [];
  for (const { seq, data } of readEvents(db, keyEvent).sort((a, b) => a.seq - b.seq)) {
    if (data.role !== "agent" || data.outcome === "confirmed") continue;
    const key = keys.find(({ ids }) => ids.includes(data.replaces ?? data.id));
    if (!key) keys.push({ name: data.name, ids: [data.id] });
    else if (data.outcome === "revoked") key.revoked = seq;
    else Object.assign(key, { ids: [...key.ids, data.id], revoked: undefined });
  }
  return keys;
}
