import { hash } from "node:crypto";
import { z } from "zod";
import { type Db, prepared } from "@/db/connection";
import { compareText } from "@/lib/collections";
import type { Config } from "@/lib/config/schema";
import { UserError } from "@/lib/errors";
import { ingestInProgress } from "@/lib/ingest/imports";
import { MARKS } from "@/lib/ledger/marks";
import { idsOf, pooledPairs } from "@/lib/report/pooling";
import { note } from "@/lib/store/notes";
import { storeSecret } from "@/lib/store/sealed";
import { addDays, type Day, dayOf } from "@/lib/time/days";
import { instantsOf, weekOf, windowOfWeek } from "@/lib/time/window";
import { type Drawn, drawProposals, STRATA, type Stratum } from "./draw";
import { type SpotCheck, spotCheckOf } from "./item";

/** Ten proposals fit in a weekly review. */
export const USUAL_SIZE = 5;
export const LARGEST_SIZE = 200;

export const spotCheckQuery = z.object({
  week: z.string().optional().describe("An ISO week, such as 2026-W40. By default, the latest with verdicts."),
  maker: z.string().optional(),
  checker: z.string().optional(),
  size: z.coerce
    .number()
    .int()
    .min(1)
    .max(LARGEST_SIZE)
    .optional()
    .describe("How many of each verdict. A larger sample holds the smaller one."),
});

export interface Sample {
  week: string;
  size: number;
  items: SpotCheck[];
  labelled: number;
}

/** What was drawn, and when it was last added to. Kept so that verdicts arriving later cannot reshuffle the week. */
interface Kept {
  at: number;
  drawn: Drawn[];
}

/**
 * A week's random sample of approvals and of disagreements, mixed so that the order tells nothing. It never looks at
 * unrevealed canaries: until its reveal, one is drawn and shown like any other proposal.
 */
export function spotChecks(db: Db, config: Config, request: z.infer<typeof spotCheckQuery>, now: number): Sample {
  const { maker, checker, size = USUAL_SIZE } = request;
  const panel = checker !== undefined && Object.hasOwn(config.panels, checker) ? checker : null;
  const streams = idsOf(
    pooledPairs(db, config)
      .filter((pair) => pair.maker === (maker ?? pair.maker) && pair.checker === (checker ?? pair.checker))
      .flatMap((pair) => pair.panel?.streams ?? pair.streams),
  );
  const window = windowOfWeek(request.week ?? weekOf(lastActiveDay(db, streams, dayOf(now, config.timezone))));
  const week = weekOf(window.from);
  const { start, end } = instantsOf(window, config.timezone);
  if (start > now) throw new UserError(`The week ${week} has not begun.`);
  const keptFor = (ofWeek: string, stratum: Stratum) =>
    note<Kept>(`spot-checks ${JSON.stringify([ofWeek, stratum, maker, checker])}`);
  // Secret, so that a maker cannot choose proposal ids that will not be drawn.
  const seed = `${storeSecret(db, "spot-checks")} ${week}`;

  const drawn = STRATA.flatMap((stratum) => {
    const kept = keptFor(week, stratum);
    const standing = (kept.get(db)?.drawn ?? []).filter(({ seq }) => stillCounts(db, seq, stratum));
    if (standing.length >= size) return standing.slice(0, size);
    // Verdicts that came after last week's draw had no chance then, so they have one now.
    const lastDraw = keptFor(weekOf(addDays(window.from, -7)), stratum).get(db)?.at ?? start;
    const population = { stratum, streams, panel, start: Math.min(start, lastDraw), end };
    const fresh = drawProposals(db, population, `${seed} ${stratum}`, size + standing.length).filter(({ proposal }) =>
      standing.every((other) => other.proposal !== proposal),
    );
    const all = [...standing, ...fresh].slice(0, size);
    // A sample of half a file is not kept, which also spares the page a wait for the write lock.
    if (fresh.length > 0 && !ingestInProgress(db, now)) kept.set(db, { at: now, drawn: all });
    return all;
  });

  const items = [...new Map(drawn.map(({ proposal, seq }) => [proposal, seq]))]
    .map(([proposal, seq]) => ({ seq, place: hash("sha256", `${seed} ${proposal}`) }))
    .sort((a, b) => compareText(a.place, b.place))
    .flatMap(({ seq }) => spotCheckOf(db, seq) ?? []);
  return { week, size, items, labelled: items.filter(({ result }) => result).length };
}

function lastActiveDay(db: Db, streams: string, today: Day): Day {
  const last = prepared<Day | null>(
    db,
    "SELECT max((SELECT max(day) FROM daily WHERE stream = value AND day <= ?)) FROM json_each(?)",
  );
  return last.pluck().get(today, streams) ?? today;
}

/** A drawn verdict may since have been retracted, or revealed as one on a canary. */
function stillCounts(db: Db, seq: number, stratum: Stratum): boolean {
  return prepared(db, "SELECT 1 FROM events WHERE seq = ? AND marks & ?").get(seq, MARKS[stratum]) !== undefined;
}
