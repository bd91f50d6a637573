import { z } from "zod";
import { type Db, inTransaction, prepared } from "@/db/connection";
import { partyNamer } from "@/lib/config/pairs";
import { UserError } from "@/lib/errors";
import { record } from "@/lib/ledger/append";
import { verdictEvent } from "@/lib/ledger/events";
import { readEvents } from "@/lib/ledger/read";
import type { Store } from "@/lib/store/store";
import { contentText, itemDigest } from "./content";
import { promotionEvent, withdrawalEvent } from "./events";
import { contentOf } from "./live-traffic";
import { plantedWhere, retire } from "./planted";

const reason = z.string().trim().min(1, "Give a reason: auditors will read it").max(2000);

export const withdrawalRequest = z.strictObject({
  item: z.string().min(1).describe("Its library id or its digest"),
  reason,
});

export const promotionRequest = z.strictObject({
  proposal: z.string().min(1),
  reason: reason.describe("What was wrong with it"),
  category: z.string().trim().min(1).max(100).default("real_miss"),
});

/** Takes an unfair canary out of use and out of every pair's figures, its catches along with its misses. */
export function withdrawCanary(db: Db, request: z.infer<typeof withdrawalRequest>, now: number, by?: string) {
  return inTransaction(db, () => {
    const { item, name } = findItem(db, request.item);
    if (prepared(db, "SELECT 1 FROM canary_withdrawals WHERE item = ?").get(item)) {
      throw new UserError(`The canary ${request.item} is already withdrawn.`, 409);
    }
    record(db, withdrawalEvent.create(now, { item, name }, { reason: request.reason }), by);
    retire(db, plantedWhere(db, "value ->> 'item' = ?", item), "It was withdrawn.", now);
    const trials = prepared<number>(db, "SELECT count(*) FROM canaries WHERE item = ? AND counts_as = 'withdrawn'");
    return { item, trials: trials.pluck().get(item) ?? 0 };
  });
}

/** Makes a real proposal a known-bad canary for every checker of its maker. */
export function promoteMiss(store: Store, request: z.infer<typeof promotionRequest>, now: number, by?: string) {
  const { db } = store;
  const { proposal, category } = request;
  const verdicts = readEvents(db, verdictEvent, { proposal });
  // The version that got through, where there were several.
  const approvedFirst = verdicts.toSorted(
    (a, b) => Number(b.data.verdict === "approve") - Number(a.data.verdict === "approve"),
  );
  const [verdict] = approvedFirst;
  if (!verdict) throw new UserError(`There is no verdict on a proposal "${proposal}".`, 404);
  const content = approvedFirst.map(({ seq }) => contentOf(db, seq, proposal)).find((found) => found !== undefined);
  if (content === undefined) {
    throw new UserError(`No verdict on "${proposal}" holds its content. Add it to a library file instead.`, 409);
  }
  const data = {
    item: itemDigest(content),
    made_from: proposal,
    for_maker: partyNamer(store.config())(verdict.data.maker),
    category,
  };
  return inTransaction(db, () => {
    const isSame = (other: typeof data) => other.item === data.item && other.for_maker === data.for_maker;
    if (readEvents(db, promotionEvent).some((event) => isSame(event.data))) {
      throw new UserError(`The content of "${proposal}" is already a canary.`, 409);
    }
    record(db, promotionEvent.create(now, data, { content: contentText(content), reason: request.reason }), by);
    return { item: data.item, maker: data.for_maker };
  });
}

/** Only among revealed and promoted canaries, so that the answer gives no sealed one away. */
function findItem(db: Db, asked: string): { item: string; name?: string } {
  const revealed = (condition: string) =>
    prepared<{ item: string; name: string | null }>(
      db,
      `SELECT item, max(leaf ->> '$.data.name') AS name FROM canaries JOIN ledger USING (seq) WHERE ${condition} GROUP BY item`,
    ).all(asked);
  const byDigest = revealed("item = ?");
  const [found, ...others] = byDigest.length > 0 ? byDigest : revealed("leaf ->> '$.data.name' = ?");
  if (found && others.length > 0) {
    const digests = [found, ...others].map(({ item }) => item).join(", ");
    throw new UserError(`Several canaries have had the id "${asked}". Name one by its digest: ${digests}.`, 409);
  }
  if (found) return { item: found.item, name: found.name ?? undefined };
  if (readEvents(db, promotionEvent).some(({ data }) => data.item === asked)) return { item: asked };
  throw new UserError(
    `No canary "${asked}" has been sent. To drop an unused one, delete its line from the library.`,
    404,
  );
}
