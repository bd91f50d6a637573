import { groupBy } from "@/lib/base/collections";
import { count, counted, pairName } from "@/lib/base/format";

import { ADVICE } from "@/lib/figures/wording/advice";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATE_NAMES, STATES } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairFigures, WeekFigures } from "@/lib/model/review";
import { urgencyOf } from "./entries";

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
    if (!pair) continue;
    const subject = pairName(pair);
    const label = STATES[pair.concern].title;
    if (!old) {
      noticed.push({
        subject,
        direction: urgencyOf(pair.concern) ? "worse" : "other",
        what: `New pair: ${label.toLowerCase()}`,
      });
      continue;
    }
    if (old.concern !== pair.concern) {
      const what = `From “${STATES[old.concern].title}” to “${label}”`;
      noticed.push({ subject, direction: directionOf(old, pair), what });
    }
    if (claimsText(old) !== claimsText(pair)) {
      noticed.push({ subject, direction: "other", what: `Claims now ${claimsText(pair)}, were ${claimsText(old)}` });
    }
  }
  for (const [old, finding] of matched(before.findings, now.findings, findingKey)) {
    if (finding && !old) noticed.push({ ...finding, direction: "worse", what: `${titleOf(finding.kind)}: new` });
    // Not "better": a finding also goes when its log does.
    if (old && !finding) noticed.push({ ...old, direction: "other", what: goneText(old.kind) });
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

const PAIR_FIGURES: Record<string, (pair: PairFigures) => string> = {
  Status: ({ status }) => STATES[status].title,
  Diagnosis: ({ diagnosis }) => ADVICE[diagnosis].label,
  Disagreed: ({ verdicts }) => `${count(verdicts.disagreed)} of ${count(verdicts.decided)}`,
  Undecided: ({ verdicts }) => count(verdicts.undecided),
  Claims: claimsText,
  Canaries: ({ canaries }) => trialsText(canaries),
  Labels: ({ labels }) => trialsText(labels),
  Independence: ({ independence }) => `${independence} of 12`,
};

/** Every difference between what was signed and what the same week shows now. */
export function differencesFrom(signed: WeekFigures, now: WeekFigures): Difference[] {
  const ofPairs = matched(signed.pairs, now.pairs, pairKey).flatMap(([old, pair, either]) => {
    const figures = old && pair ? PAIR_FIGURES : { Pair: wholePairText };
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
function directionOf(old: PairFigures, pair: PairFigures): Change["direction"] {
  if (pair.concern === "ok") return urgencyOf(old.concern) ? "better" : "other";
  const isWorse = urgencyOf(pair.concern) && STATE_NAMES.indexOf(pair.concern) < STATE_NAMES.indexOf(old.concern);
  return isWorse ? "worse" : "other";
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

function wholePairText({ concern, verdicts }: PairFigures): string {
  return `${STATES[concern].title}, ${counted(verdicts.decided, "verdict")}`;
}
