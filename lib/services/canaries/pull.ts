import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import { type PairName, partyNamer } from "@/lib/model/config/pairs";
import type { Store } from "@/lib/store/store";
import { plantedFor } from "@/lib/store/work/planted";
import { drillState } from "./drill";
import { pauseOf } from "./planting/pause";
import { canarySettingsOf } from "./planting/route";
import { revealDueCanaries } from "./reveal/due";
import { mayGo } from "./schedule";
import { markSent, questionOf } from "./send";

export const pullAnswer = z.object({
  canary: z.object({ proposal: z.string(), maker: z.string(), content: z.unknown() }).nullable(),
  /** Why there is none. */
  reason: z.enum(["not_due", "paused", "needs_drill"]).optional(),
});

/** Answers a pipeline that asks whether to slip a canary into its queue. It is never told the truth of one. */
export function nextCanary(store: Store, asked: PairName, now: number): z.infer<typeof pullAnswer> {
  const { db } = store;
  const config = store.config();
  const partyFor = partyNamer(config);
  const pair = { maker: partyFor(asked.maker), checker: partyFor(asked.checker) };
  const settings = canarySettingsOf(config, pair);
  if (!settings.via?.pull) throw new UserError(`The config does not give ${pairName(pair)} canaries via: pull.`, 404);
  // A canary that got out pauses all others, but only once it is revealed, so reveal first.
  revealDueCanaries(store, now);
  const isPaused = settings.paused || pauseOf(db, config) !== null;
  const isCleared = drillState(db, pair) === "passed";
  const due = plantedFor(db, pair).filter(
    ({ sent, sendAt, source, via }) =>
      via === "pull" && sent === undefined && sendAt <= now && (source === "drill" || (isCleared && !isPaused)),
  );
  const canary =
    due.length > 0 &&
    inTransaction(db, () => {
      for (const { proposal } of mayGo(store, config, due, now)) {
        const claimed = markSent(db, config, proposal, now);
        if (claimed) return claimed;
      }
      return undefined;
    });
  if (canary) return { canary: { ...questionOf(canary), maker: asked.maker } };
  return { canary: null, reason: isPaused ? "paused" : isCleared ? "not_due" : "needs_drill" };
}
