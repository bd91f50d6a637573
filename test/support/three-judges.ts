import { z } from "zod";
import { addDays } from "@/lib/base/days";
import { weekOf } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { labelProposal } from "@/lib/services/spot-checks/item";
import { inclusionChance, spotChecks } from "@/lib/services/spot-checks/sample";
import { seededRandom } from "@/lib/stats/random";
import { append } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";
import { sealedKind } from "@/lib/store/work/sealed";

/** What each judge truly catches. */
export const JUDGES: Record<string, number> = { strict: 0.64, middling: 0.5, lenient: 0.39 };

const ERROR_RATE = 0.15;
const FALSE_REJECTIONS = 0.02;

/** Twelve weeks in which three judges rule on the same generated proposals, and the owner labels each default sample. */
export function twelveWeeksOfSpotChecks(store: Store, seed: number, perWeek: number) {
  const random = seededRandom(seed);
  const { db } = store;
  const config = store.config();
  // The draws follow the store's secret, so that must be seeded too.
  sealedKind("secret", z.string()).put(db, "spot-checks", `seed ${seed}`);
  let now = 0;
  for (let week = 0; week < 12; week++) {
    const monday = addDays("2026-03-02", 7 * week);
    const bad = new Set<string>();
    const events = Array.from({ length: perWeek }, (_, n) => {
      const proposal = `${week} ${n}`;
      if (random() < ERROR_RATE) bad.add(proposal);
      // Half the time a fault is equally plain to all three, so that their misses go together.
      const shared = random() < 0.5 ? random() : undefined;
      return Object.entries(JUDGES).map(([checker, catches]) => {
        const rejects = bad.has(proposal) ? (shared ?? random()) < catches : random() < FALSE_REJECTIONS;
        const at = Date.parse(`${addDays(monday, n % 7)}T12:00:00Z`);
        return verdictEvent.create(at, {
          maker: "drafter",
          checker,
          proposal,
          verdict: rejects ? "reject" : "approve",
        });
      });
    });
    append(db, events.flat());
    now = Date.parse(`${addDays(monday, 7)}T09:00:00Z`);
    for (const { proposal } of spotChecks(db, config, { week: weekOf(monday) }, now).items) {
      const truth = bad.has(proposal) ? "bad" : "good";
      labelProposal(db, { proposal, truth, by: "owner", inclusion: inclusionChance(db, proposal) }, now);
    }
  }
  return buildReport(db, config, {}, now);
}
