import { type Db, query } from "@/db/connection";
import { memoized } from "@/lib/base/collections";
import { instantsOf, type Window } from "@/lib/base/window";
import { canaryPairs } from "@/lib/figures/canaries/tallies";
import type { ReportContext } from "@/lib/figures/pairs/context";
import type { PooledPair, SeatedPanel } from "@/lib/figures/pairs/pooling";
import type { Comparison } from "@/lib/model/comparison";
import { pairKey } from "@/lib/model/config/pairs";
import { MARKS } from "@/lib/model/events/marks";
import { isDisagreement, type Truth } from "@/lib/model/events/verdicts";
import { proposalKey } from "@/lib/store/queries/events";
import type { Stream } from "@/lib/store/queries/streams";
import { LABELLED } from "./judged";

/** Where the truth comes from. The two are different evidence, and are never added up. */
export type TruthSource = Comparison["source"];

/** One checker's counted answer on a proposal with a label, or on a canary. */
export interface Answer {
  /** The verdict or the canary's reveal. For a declared panel's verdict, the vote that settled it. */
  seq: number;
  at: number;
  maker: string;
  checker: string;
  /** Undefined for a canary and for a declared panel. */
  stream: Stream | undefined;
  /** The checker's version, or empty where the event names none. */
  version: string;
  /** The proposal's id, or the canary's digest. */
  item: string;
  truth: Truth;
  disagreed: boolean;
  /** How many proposals it stands for. It is 1 until `scoredCheckers` weights the labels. */
  weight: number;
}

/** A pair's answers in some days, under any model or version. `only` leaves out the good work, which is most of it. */
export type AnswersOf = (source: TruthSource, pair: PooledPair, span: Window, only?: "bad") => Answer[];

const BAD = MARKS.caught | MARKS.missed;

export function answerReader({ db, config }: Pick<ReportContext, "db" | "config">): AnswersOf {
  const zone = config.timezone;
  const canaryNames = memoized(() => canaryPairs(db, config));

  function ofStreams(pair: PooledPair, span: Window, bits: number): Answer[] {
    const read = query<string[]>(
      db,
      `SELECT ${COLUMNS} FROM events INDEXED BY events_labelled
       WHERE stream = @id AND at >= @start AND at < @end AND marks & ${LABELLED} AND marks & @bits`,
    ).raw();
    const { start, end } = instantsOf(span, zone);
    return joined(
      pair.streams.map((stream) => verdictAnswers(read.get({ id: stream.id, bits, start, end }), start, pair, stream)),
    );
  }

  function ofPanel(pair: PooledPair, panel: SeatedPanel, span: Window, bits: number): Answer[] {
    const read = query<string[]>(
      db,
      `SELECT ${COLUMNS} FROM panel_verdicts
       WHERE panel = @name AND maker IN (SELECT value FROM json_each(@makers)) AND at >= @start AND at < @end AND marks & @bits`,
    ).raw();
    const makers = JSON.stringify([...new Set(panel.streams.map(({ maker }) => maker))]);
    const { start, end } = instantsOf(span, zone);
    return verdictAnswers(read.get({ name: panel.name, makers, bits, start, end }), start, pair);
  }

  function ofCanaries(pair: PooledPair, span: Window, only?: "bad"): Answer[] {
    const read = query<Pick<Answer, "seq" | "at" | "version" | "item" | "truth"> & { disagreed: number }>(
      db,
      `SELECT seq, at, version, item, truth, counts_as IN ('caught', 'false_rejection') AS disagreed FROM canaries
       WHERE maker = @maker AND checker = @checker AND day BETWEEN @from AND @to
         AND counts_as IN ('caught', 'missed' ${only ? "" : ", 'passed', 'false_rejection'"})`,
    );
    const { maker, checker } = pair;
    return (canaryNames().get(pairKey(pair)) ?? [])
      .flatMap((names) => read.all({ ...names, ...span }))
      .map((row) => ({ ...row, maker, checker, stream: undefined, disagreed: row.disagreed === 1, weight: 1 }));
  }

  return (source, pair, span, only) => {
    if (source === "canaries") return ofCanaries(pair, span, only);
    const bits = only ? BAD : LABELLED;
    return pair.panel ? ofPanel(pair, pair.panel, span, bits) : ofStreams(pair, span, bits);
  };
}

/**
 * A JSON text a column crosses from SQLite several times faster than a row a verdict. `group_concat` writes integers faster
 * than `json_group_array` does, and times are given from `@start` so that they stay short.
 */
const COLUMNS = [
  ...["seq", "at - CAST(@start AS INTEGER)", "marks"].map((column) => `concat('[', group_concat(${column}), ']')`),
  "json_group_array(proposal)",
].join();

function verdictAnswers(
  columns: string[] | undefined,
  start: number,
  { maker, checker }: PooledPair,
  stream?: Stream,
): Answer[] {
  const [seqs, times, marks, proposals] = (columns ?? []).map((json) => JSON.parse(json));
  return seqs.map(
    (seq: number, row: number): Answer => ({
      seq,
      at: start + times[row],
      maker,
      checker,
      stream,
      version: stream?.checkerVersion ?? "",
      item: proposals[row],
      truth: marks[row] & BAD ? "bad" : "good",
      disagreed: (marks[row] & MARKS.disagreed) !== 0,
      weight: 1,
    }),
  );
}

/** A pair's later decided verdicts, before an instant, on the proposals of some of its answers. The report counts none of them. */
export function repeatsOf(db: Db, pair: PooledPair, answers: readonly Answer[], end: number): Answer[] {
  const streams = new Map(pair.streams.map((stream) => [stream.id, stream]));
  const read = query<{ seq: number; at: number; id: number; outcome: string }>(
    db,
    `SELECT seq, at, stream AS id, outcome FROM events INDEXED BY events_by_proposal
     WHERE proposal_key = ? AND proposal = ? AND marks & ${MARKS.repeated} AND at < ?`,
  );
  return answers.flatMap((first) =>
    read.all(proposalKey(first.item), first.item, end).flatMap(({ seq, at, id, outcome }) => {
      const stream = streams.get(id);
      return stream
        ? { ...first, seq, at, stream, version: stream.checkerVersion, disagreed: isDisagreement(outcome) }
        : [];
    }),
  );
}

/** `flat`, which is many times slower on long lists. */
export function joined(lists: Answer[][]): Answer[] {
  return ([] as Answer[]).concat(...lists);
}

/** One piece of work of known truth, with each checker's first answer on it. */
export interface Trial extends Pick<Answer, "maker" | "item" | "truth"> {
  answers: Map<string, Answer>;
}

/** Unrelated pairs share the starter library, so an item is one trial only for one maker. */
export function trialsOf(answers: Iterable<Answer>): Trial[] {
  const trialsOfMaker = new Map<string, Map<string, Trial>>();
  for (const answer of answers) {
    const { maker, item, truth, checker } = answer;
    let trials = trialsOfMaker.get(maker);
    if (!trials) {
      trials = new Map();
      trialsOfMaker.set(maker, trials);
    }
    let trial = trials.get(item);
    if (!trial) {
      trial = { maker, item, truth, answers: new Map() };
      trials.set(item, trial);
    }
    const other = trial.answers.get(checker);
    if (!other || precedes(answer, other)) trial.answers.set(checker, answer);
  }
  return [...trialsOfMaker.values()].flatMap((trials) => [...trials.values()]);
}

/** The earlier, and on a tie the disagreement, as with the verdicts that count. */
function precedes(a: Answer, b: Answer): boolean {
  return (a.at - b.at || Number(b.disagreed) - Number(a.disagreed) || a.seq - b.seq) < 0;
}
