import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import type { Config } from "@/lib/model/config/schema";
import { pauseEvent } from "@/lib/model/events/canaries";
import { refuseIfMoved } from "@/lib/services/setup/stale";
import { record } from "@/lib/store/ledger/append";
import { standingReleases } from "@/lib/store/queries/canary-releases";
import { readEvents } from "@/lib/store/queries/events";

export const pauseRequest = z.strictObject({ reason: z.string().max(2000).optional() });

const CAUSES = ["canary_released", "owner", "config"] as const;

export const resumeRequest = pauseRequest.extend({
  was: z.enum(CAUSES).optional().describe("The cause of the pause that you saw. If it has another now, this is a 409."),
});

export interface Pause {
  cause: (typeof CAUSES)[number];
  message: string;
}

/** Why no canary may go out just now, or null. It follows from the ledger, so a restart does not lift it. */
export function pauseOf(db: Db, config: Config): Pause | null {
  const switches = readEvents(db, pauseEvent).sort((a, b) => a.seq - b.seq);
  const resumed = switches.findLast(({ data }) => data.outcome === "resumed")?.seq ?? 0;
  if (standingReleases(db).some(({ truth, event, canary }) => truth === "bad" && Math.max(event, canary) > resumed)) {
    const message =
      "Canaries are paused because a known-bad one got out. Once that is fixed, run `dissent canary resume`.";
    return { cause: "canary_released", message };
  }
  if (switches.at(-1)?.data.outcome === "paused") {
    return { cause: "owner", message: "Canaries are paused. `dissent canary resume` starts them again." };
  }
  if (config.canaries.paused)
    return { cause: "config", message: "Canaries are paused by `canaries.paused` in the config." };
  return null;
}

/** Throws the pause switch, on the record, and gives the pause that then holds. */
export function setPaused(
  db: Db,
  config: Config,
  { paused, reason, was, by }: z.infer<typeof resumeRequest> & { paused: boolean; by?: string },
  now: number,
): Pause | null {
  return inTransaction(db, () => {
    const pause = was && pauseOf(db, config);
    if (pause) refuseIfMoved("the pause", was, pause.cause);
    record(db, pauseEvent.create(now, { outcome: paused ? "paused" : "resumed" }, reason ? { reason } : undefined), by);
    return pauseOf(db, config);
  });
}
