import { query } from "@/db/connection";
import { groupBy, memoized } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { contains, instantsOf, type Window } from "@/lib/base/window";
import { canaryPairs } from "@/lib/figures/canaries/tallies";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PairHistory } from "@/lib/figures/pairs/history";
import { pairKey } from "@/lib/model/config/pairs";
import { MARKS, replacesLabel } from "@/lib/model/events/marks";
import type { Truth } from "@/lib/model/events/verdicts";
import type { Answer, TruthSource } from "./answers";

type Attempt = Pick<Answer, "seq" | "at" | "item">;
type Known = Attempt & Pick<Answer, "truth" | "version" | "stream">;

/**
 * Reads a pair's errors, abstentions and silences on work of known truth. Each is given as the wrong answer, which is how
 * it counts against the checker: a miss on bad work, and a rejection of good work.
 */
export function undecidedReader({ db, config }: Pick<ReportContext, "db" | "config">) {
  const zone = config.timezone;
  const canaryNames = memoized(() => canaryPairs(db, config));
  /** An undecided verdict bears no mark of its label, so the labels in force are read. */
  const labels = memoized(() => {
    // One JSON text crosses from SQLite faster than a row for each label.
    const read = query<string>(
      db,
      `SELECT json_group_array(json_array(e.proposal, e.outcome, e.at, coalesce(o.import <> '', 0)))
       FROM events e INDEXED BY events_by_type
       LEFT JOIN origins o ON o.id = e.origin WHERE e.type = 'label' AND NOT e.retracted`,
    );
    const inForce = new Map<string, { outcome: Truth; at: number; ingested: number }>();
    const rows: [string, Truth, number, number][] = JSON.parse(read.pluck().get() ?? "[]");
    for (const [proposal, outcome, at, ingested] of rows) {
      const [label, other] = [{ outcome, at, ingested }, inForce.get(proposal)];
      if (!other || replacesLabel(label, other)) inForce.set(proposal, label);
    }
    return inForce;
  });

  // Read for all streams at once: a stream's own index would go through each of its labelled verdicts too.
  const attemptsOn = memoized((day: Day) => {
    const read = query<string>(
      db,
      `SELECT json_group_array(json_object('seq', seq, 'at', at, 'item', proposal, 'id', stream)) FROM events INDEXED BY events_by_outcome
       WHERE outcome IN ('error', 'abstain') AND outcome <> 'approve' AND at >= @start AND at < @end
         AND marks & ${MARKS.undecided} AND proposal IS NOT NULL`,
    );
    const found: (Attempt & { id: number })[] = JSON.parse(
      read.pluck().get(instantsOf({ from: day, to: day }, zone)) ?? "[]",
    );
    return groupBy(found, ({ id }) => id);
  });

  function attempts({ panel, streams, days }: PairHistory, span: Window): Omit<Known, "truth">[] {
    const failing = days.flatMap(({ day, undecided }) => (undecided > 0 && contains(span, day) ? day : []));
    if (panel) {
      const spans = failing.map((day) => instantsOf({ from: day, to: day }, zone));
      const read = query<Attempt>(
        db,
        `SELECT seq, at, proposal AS item FROM panel_verdicts
         WHERE panel = @name AND maker IN (SELECT value FROM json_each(@makers)) AND at >= @start AND at < @end
           AND marks & ${MARKS.undecided}`,
      );
      const makers = JSON.stringify([...new Set(panel.streams.map(({ maker }) => maker))]);
      const rows = spans.flatMap((day) => read.all({ name: panel.name, makers, ...day }));
      return rows.map((row) => ({ ...row, stream: undefined, version: "" }));
    }
    return streams.flatMap((stream) =>
      failing
        .flatMap((day) => attemptsOn(day).get(stream.id) ?? [])
        .map(({ seq, at, item }) => ({ seq, at, item, stream, version: stream.checkerVersion })),
    );
  }

  function ofLabels(pair: PairHistory, span: Window): Known[] {
    const inForce = labels();
    if (inForce.size === 0) return [];
    return attempts(pair, span).flatMap(({ seq, at, item, stream, version }) => {
      const truth = inForce.get(item)?.outcome;
      return truth === "bad" || truth === "good" ? { seq, at, item, stream, version, truth } : [];
    });
  }

  function ofCanaries(pair: PairHistory, span: Window): Known[] {
    const read = query<Omit<Known, "stream">>(
      db,
      `SELECT seq, at, version, item, truth FROM canaries
       WHERE maker = @maker AND checker = @checker AND day BETWEEN @from AND @to
         AND counts_as IN ('inconclusive', 'unanswered') AND item NOT IN (SELECT item FROM canary_withdrawals)`,
    );
    return (canaryNames().get(pairKey(pair)) ?? [])
      .flatMap((names) => read.all({ ...names, ...span }))
      .map((row) => ({ ...row, stream: undefined }));
  }

  return (source: TruthSource, pair: PairHistory, span: Window): Answer[] =>
    (source === "labels" ? ofLabels : ofCanaries)(pair, span).map(({ seq, at, stream, version, item, truth }) => ({
      // In the order that decided answers have, so that the loops over both meet one shape.
      seq,
      at,
      maker: pair.maker,
      checker: pair.checker,
      stream,
      version,
      item,
      truth,
      disagreed: truth === "good",
      weight: 1,
    }));
}

/**
 * One attempt for each item that no retry decided. No stratum holds them, so each weighs as much as the mean answer on
 * work of its kind.
 */
export function neverDecided(attempts: readonly Answer[], answers: () => readonly Answer[]): Answer[] {
  if (attempts.length === 0) return [];
  const keyOf = ({ maker, item }: Answer) => `${maker}\0${item}`;
  const left = new Map(attempts.map((attempt) => [keyOf(attempt), attempt]));
  const items = new Set(attempts.map(({ item }) => item));

  const [bad, good] = [
    { weight: 0, count: 0 },
    { weight: 0, count: 0 },
  ];
  const totalOf = (truth: Truth) => (truth === "bad" ? bad : good);
  for (const answer of answers()) {
    if (items.has(answer.item)) left.delete(keyOf(answer));
    const total = totalOf(answer.truth);
    total.weight += answer.weight;
    total.count++;
  }
  const meanWeight = (truth: Truth) => totalOf(truth).weight / totalOf(truth).count || 1;
  return [...left.values()].map((attempt) => ({ ...attempt, weight: meanWeight(attempt.truth) }));
}
