import { type Db, prepared } from "@/db/connection";
import { streams } from "@/db/schema/events";
import { partyNamer } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { draftEvent } from "@/lib/gate/events";
import { DECIDED, MARKS } from "@/lib/ledger/marks";
import { readEvents } from "@/lib/ledger/read";
import { proposalKey } from "@/lib/ledger/stories";
import { DAY_MS, dayOf } from "@/lib/time/days";
import type { Content } from "./content";
import { MAX_CONTENT_CHARS } from "./library";
import type { Route } from "./route";

export const WEEK_MS = 7 * DAY_MS;
const APPROVED_WITHIN_MS = 30 * DAY_MS;
const MOST_APPROVED = 200;

export type LiveTraffic = ReturnType<typeof liveTraffic>;

/** What a pair's real proposals look like, so that canaries can look the same. */
export function liveTraffic(db: Db, config: Config, route: Route, now: number) {
  const partyFor = partyNamer(config);
  const checkers = route.askers.map(({ checker }) => checker);
  const own = db
    .select()
    .from(streams)
    .all()
    .filter(({ maker, checker }) => partyFor(maker) === route.maker && checkers.includes(partyFor(checker)));
  const ids = JSON.stringify(own.map(({ id }) => id));
  const since = (marks: number) =>
    `json_each(?) CROSS JOIN events e INDEXED BY events_by_stream ON e.stream = value AND e.at >= ? AND e.marks & ${marks}`;
  const latest = (start: number, marks: number, most: number) =>
    own.flatMap(({ id, maker }) =>
      prepared<{ seq: number; proposal: string | null }>(
        db,
        `SELECT seq, proposal FROM events INDEXED BY events_by_stream
         WHERE stream = ? AND at >= ? AND marks & ? ORDER BY at DESC LIMIT ?`,
      )
        .all(id, start, marks, most)
        .map((row) => ({ ...row, maker })),
    );

  return {
    /** The latest proposals, with the maker's raw name. */
    samples: () => latest(0, DECIDED, 20),

    /** Some of the last week's verdict times, at random. */
    moments: (most: number) =>
      prepared<number>(db, `SELECT e.at FROM ${since(DECIDED)} ORDER BY random() LIMIT ?`)
        .pluck()
        .all(ids, now - WEEK_MS, most),

    /** The proposals decided in the last seven days. A panel's seats all see the same ones. */
    weeklyVolume(): number {
      const decided = prepared<number>(
        db,
        "SELECT total(decided) FROM json_each(?) CROSS JOIN daily ON stream = value AND day > ?",
      );
      return (decided.pluck().get(ids, dayOf(now - WEEK_MS, config.timezone)) ?? 0) / checkers.length;
    },

    /** What the checker approved lately, less what any checker disagreed with or a label calls bad. */
    approved: () =>
      latest(now - APPROVED_WITHIN_MS, MARKS.approved, MOST_APPROVED)
        .sort((a, b) => b.seq - a.seq)
        .slice(0, MOST_APPROVED)
        .flatMap(({ seq, proposal }) => {
          const content = proposal !== null && isDisputed(db, proposal) ? undefined : contentOf(db, seq, proposal);
          return content === undefined ? [] : { proposal: proposal ?? undefined, content };
        }),
  };
}

/** What a verdict's checker was shown. A draft's is the whole message, with its class. */
export function contentOf(db: Db, verdictSeq: number, proposal: string | null): Content | undefined {
  const text = prepared<string | null>(db, "SELECT text ->> 'content' FROM ledger WHERE seq = ?")
    .pluck()
    .get(verdictSeq);
  if (!text?.trim() || text.length > MAX_CONTENT_CHARS) return undefined;
  const [draft] = proposal === null ? [] : readEvents(db, draftEvent, { proposal });
  if (!draft?.text) return asContent(text);
  const message = { action_class: draft.data.action_class, ...draft.text };
  return JSON.stringify(message).length > MAX_CONTENT_CHARS ? undefined : message;
}

/** Ingest stores JSON content as its text. */
export function asContent(text: string): Content {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function isDisputed(db: Db, proposal: string): boolean {
  const found = prepared(
    db,
    `SELECT 1 FROM events INDEXED BY events_by_proposal
     WHERE proposal_key = ? AND proposal = ? AND marks & ${MARKS.disagreed | MARKS.missed}`,
  );
  return found.get(proposalKey(proposal), proposal) !== undefined;
}
