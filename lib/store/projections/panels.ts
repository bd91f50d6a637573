import { type Db, prepared } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { dayOf } from "@/lib/base/days";
import { partyNamer } from "@/lib/model/config/pairs";
import { type Config, configSchema } from "@/lib/model/config/schema";
import { type ConfigData, configEvent } from "@/lib/model/events/config";
import type { Leaf } from "@/lib/model/events/leaf";
import { LIVE, MARKS, UNCOUNTED } from "@/lib/model/events/marks";
import { firstRuling, hasQuorum, type Ruling, seatOf, VETO } from "@/lib/model/panel-votes";
import { rollupZone } from "@/lib/store/queries/config";
import { proposalKey, STORY_TYPES } from "@/lib/store/queries/events";
import { allStreams } from "@/lib/store/queries/streams";
import type { Projection } from "./projection";

/**
 * The verdicts of declared panels, with their daily counts. They follow the latest config in the ledger, as the zone
 * does, and are derived again when its seats change. With no panel declared, a write pays for one look-up.
 */
export const panelsProjection: Projection = {
  tables: ["panel_seating", "panel_verdicts", "panel_daily"],

  add(db, leaves) {
    const version = leaves.findLast((leaf) => configEvent.is(leaf));
    const seating = version && seatingOf(version.data.settings);
    if (seating === undefined || seating === storedSeating(db)) return deriveTouched(db, leaves);
    prepared(db, "DELETE FROM panel_seating").run();
    if (seating !== null) prepared(db, "INSERT INTO panel_seating VALUES (?)").run(seating);
    deriveAll(db);
  },
  retract: deriveTouched,
  rezone: deriveAll,
};

interface PanelVerdict {
  proposal: string;
  panel: string;
  maker: string;
  seq: number;
  at: number;
  marks: number;
}

interface StoredVote {
  seq: number;
  at: number;
  outcome: string;
  marks: number;
  proposal: string;
  maker: string;
  checker: string;
}

/** Only the settings that decide who sits where, so that a change of claims derives nothing again. */
function seatingOf(settings: ConfigData["settings"]): string | null {
  const config = configSchema.parse({ parties: settings.parties, panels: settings.panels });
  const panels = Object.entries(config.panels).map(([name, { seats, needs }]) => [name, { seats, needs }]);
  const parties = Object.entries(config.parties).map(([name, { match }]) => [name, { match }]);
  if (panels.length === 0) return null;
  return JSON.stringify({ panels: Object.fromEntries(panels), parties: Object.fromEntries(parties) });
}

function storedSeating(db: Db): string | null {
  return prepared<string>(db, "SELECT seating FROM panel_seating").pluck().get() ?? null;
}

function storedConfig(db: Db): Config | null {
  const seating = storedSeating(db);
  return seating === null ? null : configSchema.parse(JSON.parse(seating));
}

function deriveTouched(db: Db, leaves: readonly Leaf<{ proposal?: string }>[]): void {
  const config = storedConfig(db);
  if (!config) return;
  const proposals = leaves.flatMap(({ type, data }) => (STORY_TYPES.has(type) ? (data.proposal ?? []) : []));
  derive(db, config, proposals);
}

function deriveAll(db: Db): void {
  db.$client.exec("DELETE FROM panel_verdicts; DELETE FROM panel_daily");
  const config = storedConfig(db);
  if (!config) return;
  const partyFor = partyNamer(config);
  const isSeated = (raw: string) => Object.values(config.panels).some((panel) => seatOf(panel, raw, partyFor(raw)));
  const seated = allStreams(db);
  const ids = JSON.stringify(seated.flatMap(({ id, checker }) => (isSeated(checker) ? id : [])));
  const page = prepared<{ seq: number; proposal: string }>(
    db,
    `SELECT seq, proposal FROM events NOT INDEXED
     WHERE seq > ? AND proposal IS NOT NULL AND stream IN (SELECT value FROM json_each(?)) ORDER BY seq LIMIT 10000`,
  );
  for (let rows = page.all(0, ids); rows.length > 0; rows = page.all(rows.at(-1)?.seq, ids)) {
    const proposals = rows.map(({ proposal }) => proposal);
    derive(db, config, proposals);
  }
}

/** Replaces the panels' verdicts on these proposals, and corrects the daily counts by the difference. */
function derive(db: Db, config: Config, touched: string[]): void {
  const proposals = new Set(touched);
  if (proposals.size === 0) return;
  const withdrawn = prepared<PanelVerdict>(db, WITHDRAW).all(JSON.stringify([...proposals]));
  const keys = [...new Set([...proposals].map(proposalKey))].sort((a, b) => a - b);
  const votes = prepared<StoredVote>(db, VOTES).all(JSON.stringify(keys));
  const derived = verdictsFrom(
    config,
    votes.filter(({ proposal }) => proposals.has(proposal)),
  );
  for (const verdict of derived) prepared(db, ADD_VERDICT).run(verdict);
  countIn(db, derived, 1);
  countIn(db, withdrawn, -1);
}

function verdictsFrom(config: Config, votes: StoredVote[]): PanelVerdict[] {
  const partyFor = partyNamer(config);
  const stories = [...groupBy(votes, ({ proposal, maker }) => `${proposal}\0${maker}`).values()];
  return Object.entries(config.panels).flatMap(([panel, seats]) =>
    stories.flatMap((story) => {
      const cast = story.flatMap((vote) => {
        const seat = seatOf(seats, vote.checker, partyFor(vote.checker));
        return seat ? { ...vote, seat } : [];
      });
      const settled = firstRuling(seats, cast);
      if (!settled) return [];
      const { proposal, maker, seq, at, marks } = settled.by;
      const isVeto = settled.ruling === "disagreed" && !hasQuorum(seats, cast);
      return { proposal, panel, maker, seq, at, marks: marksOf(settled.ruling, marks) | (isVeto ? VETO : 0) };
    }),
  );
}

/** The deciding vote agrees with the panel's verdict, so its marks from a label (caught, missed) apply to the panel too. */
function marksOf(ruling: Ruling, decidingMarks: number): number {
  const fromLabel = MARKS.caught | MARKS.missed | MARKS.false_rejection | MARKS.passed;
  return ruling === "undecided" ? MARKS.undecided : MARKS[ruling] | (decidingMarks & fromLabel);
}

function countIn(db: Db, verdicts: PanelVerdict[], sign: 1 | -1): void {
  const zone = rollupZone(db);
  const cells = groupBy(verdicts, ({ panel, maker, at, marks }) =>
    JSON.stringify([panel, maker, dayOf(at, zone), marks]),
  );
  for (const [key, { length }] of cells) {
    const cell: unknown[] = JSON.parse(key);
    prepared(db, ADD_DAILY).run(...cell, sign * length);
    if (sign < 0) prepared(db, DROP_EMPTY_DAILY).run(...cell);
  }
}

const WITHDRAW = "DELETE FROM panel_verdicts WHERE proposal IN (SELECT value FROM json_each(?)) RETURNING *";
const VOTES = `SELECT e.seq, e.at, e.outcome, e.marks, e.proposal, s.maker, s.checker FROM json_each(?) AS wanted
  CROSS JOIN events e INDEXED BY events_by_proposal ON e.proposal_key = wanted.value
  JOIN streams s ON s.id = e.stream
  WHERE e.marks & ${UNCOUNTED} IN (0, ${MARKS.undecided}) AND e.marks & ${LIVE} ORDER BY e.seq`;
const ADD_VERDICT = "INSERT INTO panel_verdicts VALUES (@proposal, @panel, @maker, @seq, @at, @marks)";
const ADD_DAILY =
  "INSERT INTO panel_daily VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count";
const DROP_EMPTY_DAILY = "DELETE FROM panel_daily WHERE (panel, maker, day, marks) = (?, ?, ?, ?) AND count = 0";
