import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { newId, newSecret, secretDigest } from "@/lib/base/ids";
import { type Caller, callerSchema, keyEvent, keyLimits, limitsText, ROLES } from "@/lib/model/access";
import { record } from "@/lib/store/ledger/append";
import { sealedKind } from "@/lib/store/work/sealed";

const keySchema = callerSchema.extend({
  created: z.number(),
  /** It came from a backup, and does not work until the owner confirms it. */
  unconfirmed: z.literal(true).optional(),
});
export type Key = z.infer<typeof keySchema>;

/** By the digest of the key. */
const keys = sealedKind("key", keySchema);

export const holderName = z
  .string()
  .trim()
  .regex(/^[^\p{C}]{1,100}$/u, "A name is 1 to 100 characters, with no invisible ones");

export const newKey = z.strictObject({ role: z.enum(ROLES), name: holderName, ...keyLimits.shape });

/** The secret is given once. Only its digest is stored. */
export function createKey(
  db: Db,
  { role, name, ...limits }: z.infer<typeof newKey>,
  now: number,
  by?: string,
  replaces?: string,
): Key & { key: string } {
  // An agent's key names the maker of its drafts, and "owner" is their checker.
  if (role !== "owner" && name.toLowerCase() === "owner")
    throw new UserError('Only an owner\'s key may be named "owner".');
  if (role !== "writer" && limitsText(limits))
    throw new UserError("Only a writer key can be limited to sources or checkers.");
  return inTransaction(db, () => {
    if (listKeys(db).some((key) => key.name === name)) {
      throw new UserError(`A key named "${name}" exists. Revoke it, or choose another name.`, 409);
    }
    const secret = newSecret("dsk_");
    const holder = { id: newId("key"), name, role, ...limits };
    keys.put(db, secretDigest(secret), { ...holder, created: now });
    record(db, keyEvent.create(now, { ...holder, outcome: "created", replaces }), by);
    return { key: secret, ...holder, created: now };
  });
}

export function listKeys(db: Db): Key[] {
  return keys
    .all(db)
    .map(({ value }) => value)
    .sort((a, b) => a.created - b.created);
}

export function revokeKey(db: Db, nameOrId: string, now: number, by?: string): Key {
  return inTransaction(db, () => {
    const found = keyNamed(db, nameOrId);
    const { id, name, role } = found.value;
    keys.remove(db, found.id);
    record(db, keyEvent.create(now, { id, name, role, outcome: "revoked" }), by);
    return found.value;
  });
}

/** Gives a key a new secret, and ends the old one. It keeps its name, its limits, its standing approvals and whatever it feeds. */
export function rotateKey(db: Db, nameOrId: string, now: number, by?: string): Key & { key: string } {
  return inTransaction(db, () => {
    const { id, role, name, sources, checkers } = revokeKey(db, nameOrId, now, by);
    return createKey(db, { role, name, sources, checkers }, now, by, id);
  });
}

/** For a backup, which cannot know which keys are revoked after it is taken. */
export function suspendKeys(db: Db): void {
  for (const { id, value } of keys.all(db)) keys.put(db, id, { ...value, unconfirmed: true });
}

/** Lets keys from a backup work again: all of those named, or none if a name is wrong. */
export function confirmKeys(db: Db, namesOrIds: readonly string[], now: number, by?: string): Key[] {
  return inTransaction(db, () =>
    namesOrIds.map((nameOrId) => {
      const found = keyNamed(db, nameOrId);
      const { unconfirmed, ...key } = found.value;
      keys.put(db, found.id, key);
      if (unconfirmed)
        record(db, keyEvent.create(now, { id: key.id, name: key.name, role: key.role, outcome: "confirmed" }), by);
      return key;
    }),
  );
}

function keyNamed(db: Db, nameOrId: string) {
  const all = keys.all(db);
  const found = all.find(({ value }) => value.id === nameOrId) ?? all.find(({ value }) => value.name === nameOrId);
  if (!found) throw new UserError(`There is no key "${nameOrId}". \`dissent keys list\` shows them.`, 404);
  return found;
}

export function callerWithKey(db: Db, secret: string): Caller | undefined {
  const key = keys.get(db, secretDigest(secret));
  return key?.unconfirmed ? undefined : key;
}

export function isUnconfirmedKey(db: Db, secret: string): boolean {
  return Boolean(keys.get(db, secretDigest(secret))?.unconfirmed);
}
