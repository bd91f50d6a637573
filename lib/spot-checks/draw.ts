import { type Db, prepared } from "@/db/connection";
import { FIRST_NOTABLE, MARKS } from "@/lib/ledger/marks";
import { seededRandom } from "@/lib/stats/random";

export const STRATA = ["approved", "disagreed"] as const;
export type Stratum = (typeof STRATA)[number];

export interface Population {
  stratum: Stratum;
  /** Stream ids, as JSON. */
  streams: string;
  /** A declared panel, whose deciding votes then stand for its verdicts. */
  panel: string | null;
  start: number;
  end: number;
}

export interface Drawn {
  seq: number;
  proposal: string;
}

const PRIME = 2 ** 31 - 1;

/**
 * The first `count` proposals of a population in a seeded random order. The order comes from the proposal's id alone,
 * so it is the same whatever arrived first and whatever has been labelled, and a longer draw extends a shorter one.
 */
export function drawProposals(db: Db, { stratum, ...bounds }: Population, seed: string, count: number): Drawn[] {
  const random = seededRandom(seed);
  const [a, b, c] = [0, 0, 0].map(() => BigInt(1 + Math.floor(random() * (PRIME - 1))));
  const source =
    stratum === "disagreed" ? `events_notable WHERE marks >= ${FIRST_NOTABLE} AND` : "events_by_stream WHERE";
  // In SQL, since a busy week has too many verdicts to hash one by one. Squaring breaks up runs of similar ids.
  const mixed = `((proposal_key & 0xffffffff) * @a + @b) % ${PRIME}`;
  const ranked = prepared<Drawn>(
    db,
    `SELECT seq, proposal FROM events INDEXED BY ${source} stream IN (SELECT value FROM json_each(@streams))
       AND at >= @start AND at < @end AND marks & ${MARKS[stratum]} AND proposal IS NOT NULL
       AND (@panel IS NULL OR EXISTS (
         SELECT 1 FROM panel_verdicts v
         WHERE v.proposal = events.proposal AND v.panel = @panel AND v.seq = events.seq AND v.marks & ${MARKS[stratum]}))
     ORDER BY ((${mixed}) * (${mixed}) % ${PRIME}) * @c % ${PRIME}, proposal, at, seq LIMIT @limit`,
  );
  // Several checkers may have judged one proposal, so it can take more rows than proposals.
  for (let limit = count * 32; ; limit *= 32) {
    const rows = ranked.all({ ...bounds, a, b, c, limit });
    const distinct = rows.filter(({ proposal }, index) => proposal !== rows[index - 1]?.proposal);
    if (distinct.length >= count || rows.length < limit) return distinct.slice(0, count);
  }
}
