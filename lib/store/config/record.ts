import { createHmac } from "node:crypto";
import canonicalize from "canonicalize";
import { type Db, inTransaction } from "@/db/connection";
import { type ConfigData, configEvent } from "@/lib/model/events/config";
import type { NewEvent } from "@/lib/model/events/leaf";
import { record } from "@/lib/store/ledger/append";
import { currentVersion } from "@/lib/store/queries/config";
import { storeSecret } from "@/lib/store/work/sealed";

/** Settings that can hold a secret. Only their outline is recorded. No figure may depend on one. */
const SECRET_PATHS = /^(gate\.transports|alerts\.(channels|ping)|pairs\.\d+\.canaries\.via|judges\.[\s\S]*\.api_key)$/;
/** Addresses and the owner's own words are recorded as they are, but in the part of the event that can be erased. */
const ERASABLE_PATHS = /^(gate\.owner_addresses|gate\.standing\.\d+\.recipients|reconcile\.by_hand|scan\.allow)$/;

export type ConfigVersion = Omit<NewEvent<ConfigData, { private: Record<string, unknown> }>, "at">;

/** What the ledger may hold of these settings. */
export function versionOf(db: Db, written: Record<string, unknown>): ConfigVersion {
  const withheld: Record<string, unknown> = {};
  const settings = withoutPrivate(written, "", withheld) as ConfigData["settings"];
  const digest = createHmac("sha256", storeSecret(db, "config"))
    .update(canonicalize([settings, withheld]) ?? "")
    .digest("hex");
  return { type: configEvent.name, data: { digest, settings }, text: { private: withheld } };
}

/** Whether these settings are the version in force. A store that has recorded one has its secret, so this writes nothing. */
export function isRecorded(db: Db, written: Record<string, unknown>): boolean {
  const current = currentVersion(db);
  return current ? current.digest === versionOf(db, written).data.digest : Object.keys(written).length === 0;
}

/** Records a version unless it is the one in force. A store that has never had any settings needs no event. */
export function recordConfig(db: Db, version: ConfigVersion, now: number, onRecorded: () => void): void {
  const isEmpty = Object.keys(version.data.settings).length === 0;
  const isInForce = () => {
    const current = currentVersion(db);
    return current ? current.digest === version.data.digest : isEmpty;
  };
  if (isInForce()) return;
  inTransaction(db, () => {
    if (isInForce()) return;
    record(db, { ...version, at: now });
    onRecorded();
  });
}

function withoutPrivate(value: unknown, path: string, withheld: Record<string, unknown>): unknown {
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value).flatMap(([key, inner]) => {
    const innerPath = path ? `${path}.${key}` : key;
    if (SECRET_PATHS.test(innerPath)) withheld[innerPath] = outline(inner);
    else if (ERASABLE_PATHS.test(innerPath)) withheld[innerPath] = inner;
    else return [[key, withoutPrivate(inner, innerPath, withheld)] as const];
    return [];
  });
  return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
}

/** Keeps keys and switches, and the two ways of sending canaries that are plain words. */
function outline(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) => {
    const isPlain = typeof inner === "object" || typeof inner === "boolean" || inner === "pull" || inner === "inbox";
    return isPlain ? inner : "(hidden)";
  });
}
