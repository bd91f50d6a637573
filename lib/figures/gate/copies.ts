import type { Send } from "./match-sends";

/** A client and its provider may each put their own Date on the copy that they file. */
const SAME_MOMENT_MS = 60_000;

/**
 * Counts once a mail that was filed twice, as with and without its Bcc header. Copies share an id, a content hash and
 * their time, so a script that uses an id again, for other words or later, has still sent another mail.
 */
export function withoutCopies(inTimeOrder: readonly Send[]): Send[] {
  const mails: Send[] = [];
  const byId = new Map<string, number[]>();
  for (const send of inTimeOrder) {
    const near = (index: number) => send.at - (mails[index]?.at ?? 0) <= SAME_MOMENT_MS;
    const recent = send.ids.flatMap((id) => byId.get(id) ?? []).filter(near);
    const index = recent.find((each) => mails[each]?.hashes.some((hash) => send.hashes.includes(hash))) ?? mails.length;
    const other = mails[index];
    mails[index] = other ? merged(other, send) : send;
    for (const id of send.ids) byId.set(id, [...new Set([...recent, index])]);
  }
  return mails;
}

/** The copy that names more recipients stands for both, so that a Bcc to an outsider is not lost. */
function merged(first: Send, second: Send): Send {
  const isFuller =
    second.addressees.length > first.addressees.length || (first.setAside === "to_owner" && !second.setAside);
  return {
    ...(isFuller ? second : first),
    at: first.at,
    ids: [...new Set([...first.ids, ...second.ids])],
    hashes: [...new Set([...first.hashes, ...second.hashes])],
  };
}
