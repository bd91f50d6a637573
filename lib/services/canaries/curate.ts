import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { contentText, itemDigest } from "@/lib/model/canary/content";
import { partyNamer } from "@/lib/model/config/pairs";
import { promotionEvent, withdrawalEvent } from "@/lib/model/events/canaries";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { record } from "@/lib/store/ledger/append";
import { isWithdrawn, revealedItems, withdrawnTrials } from "@/lib/store/queries/canaries";
import { readEvents } from "@/lib/store/queries/events";
import { contentOf } from "@/lib/store/queries/live-traffic";
import type { Store } from "@/lib/store/store";
import { plantedWith } from "@/lib/store/work/planted";
import { retire } from "./unseal/reveal";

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
    if (isWithdrawn(db, item)) {
      throw new UserError(`The canary ${request.item} is already withdrawn.`, 409);
    }
    record(db, withdrawalEvent.create(now, { item, name }, { reason: request.reason }), by);
    retire(db, plantedWith(db, "item", item), "It was withdrawn.", now);
    return { item, trials: withdrawnTrials(db, item) };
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
  const [found, ...others] = revealedItems(db, asked);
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
