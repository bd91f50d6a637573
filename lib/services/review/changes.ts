import { groupBy } from "@/lib/base/collections";
import { count, counted, pairName } from "@/lib/base/format";
import { titleOf } from "@/lib/model/catalogue/alerts";
import type { State } from "@/lib/model/catalogue/states";
import { compareStates, STATES } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairFigures, WeekFigures } from "@/lib/model/review";
import { isRestated, urgencyOf } from "./entries";

/** One kind of change, and everything that it happened to. */
export interface Change {
  direction: (typeof DIRECTIONS)[number];
  what: string;
  subjects: string[];
}

const DIRECTIONS = ["worse", "other", "better"] as const;
type Noticed = Omit<Change, "subjects"> & { subject: string };

/** What is different from the week before, worse first. Counts always differ, so they are left out. */
export function changesSince(before: WeekFigures, now: WeekFigures): Change[] {
  const noticed: Noticed[] = [];
  for (const [old, pair] of matched(before.pairs, now.pairs, pairKey)) {
    if (!pair?.state) continue;
    const subject = pairName(pair);
    const { title } = STATES[pair.state];
    if (!old?.state) {
      noticed.push({
        subject,
        direction: urgencyOf(pair.state) ? "worse" : "other",
        what: `New pair: ${title.toLowerCase()}`,
      });
      continue;
    }
    if (old.state !== pair.state) {
      noticed.push({
        subject,
        direction: directionOf(old.state, pair.state),
        what: `From “${STATES[old.state].title}” to “${title}”`,
      });
    }
    if (claimsText(old) !== claimsText(pair)) {
      noticed.push({ subject, direction: "other", what: `Claims now ${claimsText(pair)}, were ${claimsText(old)}` });
    }
  }
  // Without their groups: a one-off bypass that has become a recurring one is still a bypass.
  const states = new Map(now.pairs.map((pair) => [pairName(pair), pair.state]));
  for (const [old, finding, { kind, subject }] of matched(
    before.findings,
    now.findings,
    (one) => `${one.kind} ${one.subject}`,
  )) {
    if (isRestated(kind, states.get(subject))) continue;
    if (finding && !old) noticed.push({ subject, direction: "worse", what: `${titleOf(kind)}: new` });
    // Not "better": a finding also goes when its log does.
    if (old && !finding) noticed.push({ subject, direction: "other", what: goneText(kind) });
  }
  return DIRECTIONS.flatMap((direction) => {
    const kinds = groupBy(
      noticed.filter((change) => change.direction === direction),
      ({ what }) => what,
    );
    return [...kinds].map(([what, all]) => ({ direction, what, subjects: all.map(({ subject }) => subject) }));
  });
}

/** One figure that no longer reads as it was signed. */
export interface Difference {
  subject: string;
  figure: string;
  signed: string;
  now: string;
}

const ABSENT = "none";

type FigureTexts = Record<string, (pair: PairFigures) => string>;

/** These depend on the method, so they are compared only with a sign-off that was made by the same one. */
const CONCLUSIONS: FigureTexts = {
  State: ({ state }) => (state ? STATES[state].title : ABSENT),

  Independence: ({ independence }) => counted(independence, "point"),
};

const PAIR_COUNTS: FigureTexts = {
  Rejected: ({ verdicts }) => `${count(verdicts.disagreed)} of ${count(verdicts.decided)}`,
  Undecided: ({ verdicts }) => count(verdicts.undecided),
  Claims: claimsText,
  Canaries: ({ canaries }) => trialsText(canaries),
  Labels: ({ labels }) => trialsText(labels),
};

/** Every difference between what was signed and what the same week shows now. */
export function differencesFrom(signed: WeekFigures, now: WeekFigures): Difference[] {
  const ofPairs = matched(signed.pairs, now.pairs, pairKey).flatMap(([old, pair, either]) => {
    const figures =
      old && pair ? { ...(signed.method === now.method && CONCLUSIONS), ...PAIR_COUNTS } : { Pair: wholePairText };
    return Object.entries(figures).map(([figure, text]) => ({
      subject: pairName(either),
      figure,
      signed: old ? text(old) : ABSENT,
      now: pair ? text(pair) : ABSENT,
    }));
  });
  const ofFindings = matched(signed.findings, now.findings, findingKey).map(([old, finding, either]) => ({
    subject: either.subject,
    figure: titleOf(either.kind),
    signed: old ? counted(old.count, "event") : ABSENT,
    now: finding ? counted(finding.count, "event") : ABSENT,
  }));
  return [...ofFindings, ...ofPairs].filter((difference) => difference.signed !== difference.now);
}

function goneText(kind: string): string {
  if (kind === "breached_in_window") return "A breach ended last week, and none ended this week";
  return `${titleOf(kind)}: raised last week, but not this week`;
}

/** A change counts as better only if the pair is now well. A bad pair that falls silent has not improved. */
function directionOf(old: State, now: State): Change["direction"] {
  if (now === "sound" || (now === "untested" && urgencyOf(old))) return "better";
  return urgencyOf(now) && compareStates(now, old) < 0 ? "worse" : "other";
}

/** Joins two lists by key. Each row is the earlier item, the later one, and whichever of the two exists. */
function matched<Item>(before: Item[], after: Item[], keyOf: (item: Item) => string) {
  const rows = new Map<string, [Item | undefined, Item | undefined, Item]>();
  for (const item of after) rows.set(keyOf(item), [undefined, item, item]);
  for (const item of before) rows.set(keyOf(item), [item, rows.get(keyOf(item))?.[1], item]);
  return [...rows.values()];
}

function findingKey({ kind, subject, group }: WeekFigures["findings"][number]): string {
  return `${kind} ${subject} ${group}`;
}

function claimsText({ claims }: PairFigures): string {
  // Unrounded, so that the smallest change to a claim shows.
  const exact = (share: number) => `${Number((share * 100).toPrecision(12))}%`;
  return claims ? `${exact(claims.error_rate)} errors and ${exact(claims.catch_rate)} caught` : ABSENT;
}

function trialsText({ bad, caught, good, false_rejections }: PairFigures["labels"]): string {
  return `${count(caught)} of ${count(bad)} bad and ${count(false_rejections)} of ${count(good)} good rejected`;
}

function wholePairText({ verdicts }: PairFigures): string {
  return counted(verdicts.decided, "verdict");
}
