import { hash } from "node:crypto";
import { memoized } from "@/lib/base/collections";
import type { Answer, Trial } from "@/lib/figures/labels/answers";
import type { ComparedPanel } from "@/lib/model/comparison";
import { balancedAccuracy } from "@/lib/stats/accuracy";
import { FEWEST_ITEMS, scoreOf } from "./score";
import { answersOf, type Duel, duelsAmong, moreAccurate, type SharedWork } from "./shared";

/** The threes of more checkers than this take too long to try, so only the best on the choosing half are seated. */
const MOST_CANDIDATES = 20;

/** A seat that left much undecided must be tried on this share of its work, or a narrower seat could hide its failures. */
const WHOLE_WORK = 0.9;

/** A panel that won its size and `needs`, with the items that had no say in that: side A is the panel, and B its best seat. */
export interface BestPanel extends Pick<ComparedPanel, "checkers" | "needs" | "chosen"> {
  seat: string;
  duels: Duel[];
}

/**
 * The best panel of two and of three at each `needs`. The best of hundreds owes some of its lead to luck, so it is chosen
 * on one half of the items and scored on the other. An item's half depends on its id alone.
 */
export function bestPanels(work: SharedWork, checkers: readonly string[], atWorst: readonly string[]): BestPanel[] {
  const [choosing, held]: [Trial[], Trial[]] = [[], []];
  for (const trial of work.trials) {
    if (trial.answers.size > 1 || atWorst.some((checker) => trial.answers.has(checker)))
      (isInChoosingHalf(trial.item) ? choosing : held).push(trial);
  }
  const scorer = (seated: readonly string[]) => panelScorer({ ...work, trials: choosing }, seated);
  const seated = checkers.length > MOST_CANDIDATES ? bestAlone(checkers, scorer) : checkers;
  const scoresOf = scorer(seated);
  const heldOut = groupsOf(held, seated);

  const winners = new Map<string, { seats: number[]; needs: number; score: number }>();
  for (const seats of twosAndThrees(seated.length)) {
    if (seats.some((seat) => atWorst.includes(seated[seat] as string) && !coversWork(heldOut, seats, seat))) continue;
    for (const [index, score] of scoresOf(seats).entries()) {
      const kind = `${seats.length} ${index}`;
      if (score > (winners.get(kind)?.score ?? -1) && hasEnough(heldOut, seats))
        winners.set(kind, { seats, needs: index + 1, score });
    }
  }
  // On a tie the smaller panel wins, since it costs less to run.
  const ranked = [...winners.values()].sort((a, b) => b.score - a.score || a.seats.length - b.seats.length);
  return ranked.map(({ seats, needs }, place) => {
    const alone = seats.map((seat) => scoresOf([seat], seats)[0] ?? 0);
    const best = alone.indexOf(Math.max(...alone));
    const names = seats.map((seat) => seated[seat] as string);
    const vote = (answers: Trial["answers"]) => voteOf(answers, names, needs);
    const duels = duelsAmong({ ...work, trials: held }, names, vote, names[best] as string);
    return { checkers: names, needs, chosen: place === 0, seat: names[best] as string, duels };
  });
}

export function isInChoosingHalf(item: string): boolean {
  return hash("md5", item) < "8";
}

export function comparedPanel({ seat, duels, ...panel }: BestPanel, atWorst: readonly string[]): ComparedPanel {
  return {
    ...panel,
    ...scoreOf(answersOf(duels, "a")),
    alone: { checker: seat, ...scoreOf(answersOf(duels, "b")) },
    told_apart: moreAccurate(duels) !== null,
    seats_at_worst: panel.checkers.filter((checker) => atWorst.includes(checker)),
  };
}

/** A vote that went the panel's way, to stand for its verdict. There is none unless every seat decided. */
function voteOf(answers: Trial["answers"], seats: string[], needs: number): Answer | undefined {
  let [approval, rejection, approvals] = [undefined as Answer | undefined, undefined as Answer | undefined, 0];
  for (const seat of seats) {
    const answer = answers.get(seat);
    if (!answer) return undefined;
    if (answer.disagreed) rejection ??= answer;
    else if (approvals++ === 0) approval = answer;
  }
  return approvals < needs ? rejection : approval;
}

function bestAlone(checkers: readonly string[], scorer: (seated: string[]) => (seats: number[]) => number[]): string[] {
  const scored = checkers.map((checker) => ({ checker, score: scorer([checker])([0])[0] ?? -1 }));
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_CANDIDATES)
    .map(({ checker }) => checker);
}

function* twosAndThrees(count: number): Generator<number[]> {
  for (let first = 0; first < count; first++) {
    for (let second = first + 1; second < count; second++) {
      yield [first, second];
      for (let third = second + 1; third < count; third++) yield [first, second, third];
    }
  }
}

/** Trials that got the same answers, which every panel treats alike. Bit n of a mask is the nth checker. */
interface Group {
  /** Undefined where every weight is 1, so that makers need not be kept apart. */
  maker: string | undefined;
  isBad: boolean;
  decided: number;
  rejected: number;
  count: number;
  /** The trials' total weight, by each checker's weights. */
  weights: number[];
}

function groupsOf(trials: readonly Trial[], seated: readonly string[]): Group[] {
  const groups = new Map<string | number, Group>();
  for (const trial of trials) {
    let [decided, rejected, isWeighted] = [0, 0, false];
    const answers = seated.map((checker) => trial.answers.get(checker));
    answers.forEach((answer, seat) => {
      if (!answer) return;
      decided |= 1 << seat;
      if (answer.disagreed) rejected |= 1 << seat;
      isWeighted ||= answer.weight !== 1;
    });
    const maker = isWeighted ? trial.maker : undefined;
    const pattern = (decided * 2 ** MOST_CANDIDATES + rejected) * 2 + Number(trial.truth === "bad");
    const key = maker === undefined ? pattern : `${pattern} ${maker}`;
    const group = groups.get(key) ?? { maker, isBad: trial.truth === "bad", decided, rejected, count: 0, weights: [] };
    if (group.count++ === 0) groups.set(key, group);
    if (isWeighted) group.weights = answers.map((answer, seat) => (group.weights[seat] ?? 0) + (answer?.weight ?? 0));
  }
  return [...groups.values()];
}

function maskOf(seats: number[]): number {
  return seats.reduce((mask, seat) => mask | (1 << seat), 0);
}

function sharedCounts(groups: Group[], seats: number[]): { bad: number; good: number } {
  const mask = maskOf(seats);
  const counts = { bad: 0, good: 0 };
  for (const { decided, isBad, count } of groups)
    if ((decided & mask) === mask) counts[isBad ? "bad" : "good"] += count;
  return counts;
}

function hasEnough(groups: Group[], seats: number[]): boolean {
  const { bad, good } = sharedCounts(groups, seats);
  return Math.min(bad, good) >= FEWEST_ITEMS;
}

function coversWork(groups: Group[], seats: number[], seat: number): boolean {
  const [shared, own] = [sharedCounts(groups, seats), sharedCounts(groups, [seat])];
  return shared.bad >= WHOLE_WORK * own.bad && shared.good >= WHOLE_WORK * own.good;
}

/**
 * Gives the balanced accuracy of some voters at each `needs` from 1 up, on the trials that all of `among` decided. It gives
 * none where those are too few.
 */
function panelScorer({ trials, referenceOf }: SharedWork, seated: readonly string[]) {
  const groups = groupsOf(trials, seated);
  return (voters: number[], among = voters): number[] => {
    if (!hasEnough(groups, among)) return [];
    const [mask, voting] = [maskOf(among), maskOf(voters)];
    const names = among.map((seat) => seated[seat] as string);
    const referenceIn = memoized((maker: string) => seated.indexOf(referenceOf(maker, names)));
    // The weight of the work on which so many voters rejected.
    const [bad, good] = [new Float64Array(voters.length + 1), new Float64Array(voters.length + 1)];
    for (const { maker, isBad, decided, rejected, count, weights } of groups) {
      if ((decided & mask) !== mask) continue;
      let votes = 0;
      for (let left = rejected & voting; left; left &= left - 1) votes++;
      const tally = isBad ? bad : good;
      tally[votes] = (tally[votes] ?? 0) + (maker === undefined ? count : (weights[referenceIn(maker)] ?? 0));
    }
    const total = (tally: Float64Array) => tally.reduce((sum, weight) => sum + weight, 0);
    const turnedDown = (tally: Float64Array, needs: number) =>
      total(tally.subarray(voters.length - needs + 1)) / total(tally);
    return voters.map((_, index) => balancedAccuracy(turnedDown(bad, index + 1), turnedDown(good, index + 1)));
  };
}
