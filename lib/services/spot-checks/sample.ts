import { hash } from "node:crypto";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { compareText } from "@/lib/base/collections";
import { addDays, dayOf } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { instantsOf, weekOf, windowOfWeek } from "@/lib/base/window";
import { pooledPairs } from "@/lib/figures/pairs/pooling";
import type { Caller } from "@/lib/model/access";
import type { PairName } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { ingestInProgress } from "@/lib/store/imports/imports";
import {
  drawProposals,
  isInPopulation,
  lastActiveDay,
  populationSchema,
  populationSize,
  STRATA,
  type Stratum,
  stillCounts,
} from "@/lib/store/queries/spot-checks";
import { idsOf } from "@/lib/store/queries/streams";
import { reusable } from "@/lib/store/reuse";
import { note, notesStartingWith } from "@/lib/store/work/notes";
import { storeSecret } from "@/lib/store/work/sealed";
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
  /** How many proposals were drawn. A labeller's `items` leave out those that someone else has labelled. */
  drawn: number;
  items: SpotCheck[];
  labelled: number;
}

/** What was drawn, and when it was last added to. Kept so that verdicts arriving later cannot reshuffle the week. */
const keptSample = z.object({
  at: z.number(),
  drawn: z.array(z.object({ seq: z.int(), proposal: z.string() })),
  population: populationSchema.extend({ size: z.int() }).optional(),
});
const NOTE_PREFIX = "spot-checks ";

const streamsOf = reusable("sampled streams", (db, config, { maker, checker }: Partial<PairName>) =>
  idsOf(
    pooledPairs(db, config)
      .filter((pair) => pair.maker === (maker ?? pair.maker) && pair.checker === (checker ?? pair.checker))
      .flatMap((pair) => pair.panel?.streams ?? pair.streams),
  ),
);

/**
 * A week's random sample of approvals and of disagreements, mixed so that the order tells nothing. It never looks at
 * unrevealed canaries: until its reveal, one is drawn and shown like any other proposal.
 */
export function spotChecks(
  db: Db,
  config: Config,
  request: z.infer<typeof spotCheckQuery>,
  now: number,
  caller?: Caller,
): Sample {
  const { maker, checker, size = USUAL_SIZE } = request;
  const panel = checker !== undefined && Object.hasOwn(config.panels, checker) ? checker : null;
  const streams = streamsOf(db, config, { maker, checker }, now);
  const window = windowOfWeek(request.week ?? weekOf(lastActiveDay(db, streams, dayOf(now, config.timezone))));
  const week = weekOf(window.from);
  const { start, end } = instantsOf(window, config.timezone);
  if (start > now) throw new UserError(`The week ${week} has not begun.`);
  const keptFor = (ofWeek: string, stratum: Stratum) =>
    note(`${NOTE_PREFIX}${JSON.stringify([ofWeek, stratum, maker, checker])}`, keptSample);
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
    if (fresh.length > 0 && !ingestInProgress(db, now)) {
      // Verdicts that are still to come had no chance in this draw.
      const drawnFrom = { ...population, end: Math.min(end, now + 1) };
      kept.trySet(db, { at: now, drawn: all, population: { ...drawnFrom, size: populationSize(db, population) } });
    }
    return all;
  });

  const distinct = new Map(drawn.map(({ proposal, seq }) => [proposal, seq]));
  // Each labeller has an order of their own, so that two who work at once seldom hold the same proposal.
  const order = caller?.role === "labeller" ? `${seed} ${caller.name}` : seed;
  const items = [...distinct]
    .map(([proposal, seq]) => ({ seq, place: hash("sha256", `${order} ${proposal}`) }))
    .sort((a, b) => compareText(a.place, b.place))
    .flatMap(({ seq }) => spotCheckOf(db, seq, caller) ?? []);
  return { week, size, drawn: distinct.size, items, labelled: items.filter(({ label }) => label).length };
}

export function isDrawn(db: Db, proposal: string): boolean {
  return notesStartingWith(db, NOTE_PREFIX, keptSample).some((sample) => holds(sample, proposal));
}

function holds({ drawn }: z.infer<typeof keptSample>, proposal: string): boolean {
  return drawn.some((one) => one.proposal === proposal);
}

/** The chance that the draws so far had of including a proposal. Undefined where none did include it. */
export function inclusionChance(db: Db, proposal: string): number | undefined {
  const samples = notesStartingWith(db, NOTE_PREFIX, keptSample);
  if (!samples.some((sample) => holds(sample, proposal))) return undefined;
  const passedOver = samples.reduce(
    (chance, { drawn, population }) =>
      population && isInPopulation(db, population, proposal)
        ? chance * (1 - Math.min(1, drawn.length / population.size))
        : chance,
    1,
  );
  return passedOver < 1 ? 1 - passedOver : undefined;
}
