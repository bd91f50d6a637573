import { groupBy } from "@/lib/base/collections";
import { counted, spanName } from "@/lib/base/format";
import { measuredName, panelsSummary, rankNote, ruleOf } from "@/lib/figures/compare/sentences";
import { STATES } from "@/lib/model/catalogue/states";
import type { ComparedChecker, Comparison, Flip, Versus } from "@/lib/model/comparison";
import type { ComparisonWithMisses } from "@/lib/services/compare/with-misses";
import { type Shortfalls, shortfallLines } from "@/lib/store/imports/shortfalls";
import { claimsAndMissesText } from "./claims-and-misses";
import { segmentSections, thresholdSections } from "./comparison-details";
import { oneLine, SCORE_HEADINGS, scoreCells, undecidedColumn } from "./score-cells";
import { table } from "./table";

const SIDES = ["a", "b"] as const;
const FLIPS_OF_A_KIND = 3;
const LONGEST_LINE = 240;
const TIED = "  = cannot be told apart from the next.";
const WEIGHTED = "Only some proposals have a label, so rates weight the labels. Counts are plain.";

/** The comparison as the terminal shows it, under a warning of whatever has not reached it. */
export function comparisonText(comparison: ComparisonWithMisses, missing: Shortfalls): string {
  const { sample_window, source, sources, maker } = comparison;
  const other = sources.find((one) => one !== source);
  const sections = [
    oneLine(`By ${source}${maker ? `, on the work of ${maker}` : ""}, ${spanName(sample_window)}`),
    shortfallLines(missing)
      .map((line) => `Warning: ${oneLine(line)}`)
      .join("\n"),
    ...(comparison.misses ? oneCheckerSections(comparison) : allSections(comparison)),
    other && `There are ${other} too, which are other evidence: add \`--source ${other}\`.`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

function allSections(comparison: ComparisonWithMisses): string[] {
  if (comparison.versus) return [...versusSections(comparison.versus), ...segmentSections(comparison)];
  return [
    ...rankingSections(comparison),
    ...segmentSections(comparison),
    ...thresholdSections(comparison),
    claimsAndMissesText(comparison),
  ];
}

/** Only what concerns the checker that was named, whose claims are the only ones left in the comparison. */
function oneCheckerSections(comparison: ComparisonWithMisses): string[] {
  const isOwn = ({ checker }: { checker: string }) => checker === comparison.suggested_claims[0]?.checker;
  const own = {
    ...comparison,
    checkers: comparison.checkers.filter(isOwn),
    blind_spots: comparison.blind_spots.filter(isOwn),
    thresholds: comparison.thresholds.filter(isOwn),
  };
  return [
    ...checkerSections(own.checkers),
    replacementText(comparison),
    claimsAndMissesText(own),
    ...segmentSections(own),
    ...thresholdSections(own),
  ];
}

function replacementText({ replacement }: Comparison): string {
  if (!replacement) return "";
  const { answer, why, next } = replacement;
  const sentences = oneLine([answer, why, next?.text].filter(Boolean).join(" "));
  return next?.command ? `${sentences}\n  ${oneLine(next.command)}` : sentences;
}

function rankingSections(comparison: Comparison): string[] {
  const { summary, checkers, panels } = comparison;
  if (checkers.length === 0) return ["No verdicts. Load a log with `dissent ingest FILE`."];
  const panelRows = panels.map((panel) => [
    panel.checkers.join(", "),
    ruleOf(panel),
    ...scoreCells(panel),
    panel.chosen ? "chosen" : "",
  ]);
  return [
    oneLine(summary),
    ...checkerSections(checkers),
    checkers.length > 1 ? oneLine(panelsSummary(comparison)) : "",
    panels.length > 0 ? table([["PANEL", "RULE", ...SCORE_HEADINGS, ""], ...panelRows]) : "",
    panels.length > 0 ? "Panels are chosen on one half of the items, and scored on the other." : "",
  ];
}

function checkerSections(checkers: ComparedChecker[]): string[] {
  const undecided = undecidedColumn(checkers);
  const rows = checkers.map((row) => [
    `${row.rank ?? "-"}${row.next?.told_apart === false ? "=" : ""}`,
    measuredName(row),
    ...scoreCells(row),
    ...undecided.cell(row),
    STATES[row.state].title.toLowerCase(),
  ]);
  const notes = checkers.flatMap((row) => (rankNote(row) ? `  ${oneLine(`${row.checker}: ${rankNote(row)}`)}` : []));
  return [
    table([["RANK", "CHECKER", ...SCORE_HEADINGS, ...undecided.heading, "STATE"], ...rows]),
    [...(checkers.some(({ next }) => next?.told_apart === false) ? [TIED] : []), ...notes].join("\n"),
    checkers.some(({ weighted }) => weighted) ? WEIGHTED : "",
  ];
}

function versusSections(versus: Versus): string[] {
  const { summary, scores, flipped, bad, good, weighted } = versus;
  if (bad.shared + good.shared === 0) return [oneLine(summary)];
  const undecided = undecidedColumn(Object.values(versus.undecided));
  const kinds = groupBy(flipped, ({ truth, rejected_by }) => `${truth} ${rejected_by}`);
  const shown = [...kinds.values()].flatMap((flips) => flips.slice(0, FLIPS_OF_A_KIND));
  const left = bad.only_a + bad.only_b + good.only_a + good.only_b - shown.length;
  return [
    oneLine(summary),
    table([
      ["BOTH DECIDED", ...SCORE_HEADINGS, ...undecided.heading],
      ...SIDES.map((side) => [versus[side], ...scoreCells(scores[side]), ...undecided.cell(versus.undecided[side])]),
    ]),
    weighted ? WEIGHTED : "",
    ...shown.map((flip) => flipText(flip, versus)),
    left > 0
      ? `They differ on ${counted(left, "more item")}. \`--json\` lists more, and the Compare page opens them all.`
      : "",
  ];
}

function flipText(flip: Flip, versus: Versus): string {
  const lines = [
    flip.input && `Input: ${flip.input}`,
    flip.content && `Work: ${flip.content}`,
    ...SIDES.map((side) => {
      const { reason } = flip[side];
      return `${versus[side]} ${flip.rejected_by === side ? "rejected" : "approved"}${reason ? `: ${reason}` : ""}`;
    }),
  ];
  const cut = (line: string) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);
  return [
    oneLine(`${flip.item} (${flip.truth})`),
    ...lines.flatMap((line) => (line ? `  ${cut(oneLine(line))}` : [])),
  ].join("\n");
}
