import { groupBy } from "@/lib/base/collections";
import { count, counted, dayName, pairName, percent } from "@/lib/base/format";
import { AXIS_MARKS, axisText, levelText, markOf } from "@/lib/figures/wording/independence";
import { lookalikeSentence } from "@/lib/figures/wording/lookalike";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { titleOf } from "@/lib/model/catalogue/alerts";
import type { State } from "@/lib/model/catalogue/states";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import { AXES } from "@/lib/model/config/axes";
import type { Independence, Measures, PairReport, Report } from "@/lib/model/report";
import { type Shortfalls, shortfallLines } from "@/lib/store/imports/shortfalls";
import { table } from "./table";

const FLOOR_HEADINGS = ["REJECTED", "RATE", "FLOOR", "NO VERDICT"];

const MOST_EXPLAINED = 10;

/** The report as the terminal shows it, under a warning of whatever has not reached it. */
export function reportText(report: Report, missing: Shortfalls): string {
  const { window, timezone, retracted, pairs, checkers, findings, checks } = report;
  const sections = [`${dayName(window.from)} to ${dayName(window.to)} (${timezone})`];
  const warnings = shortfallLines(missing).map((line) => `Warning: ${line.replace(/\s+/g, " ")}`);
  if (warnings.length > 0) sections.push(warnings.join("\n"));
  if (pairs.length === 0) sections.push("No verdicts. Load a log with `dissent ingest FILE`.");
  else
    sections.push(
      table([
        ["MAKER", "CHECKER", "STATE", "SINCE", ...FLOOR_HEADINGS, "CAUGHT", "INDEPENDENCE"],
        ...pairs.map(pairRow),
      ]),
    );
  if (checkers.length > 0) {
    const rows = checkers.map((row) => [
      row.checker,
      count(row.makers.length),
      stateCell(row),
      ...floorCells(row, row.recent.floor),
    ]);
    sections.push(table([["CHECKER", "MAKERS", "STATE", ...FLOOR_HEADINGS], ...rows]));
  }
  const raised = pairs.filter(({ state, recent }) => severityOf(state) || recent.gaps.length > 0);
  if (raised.length > 0) {
    const lines = raised
      .slice(0, MOST_EXPLAINED)
      .map((pair) => `  ${pairName(pair)}: ${textOf(pairProse(pair, report))}`.replace(/(?<=\S)\s+/g, " "));
    const more =
      raised.length > MOST_EXPLAINED ? [`  and ${count(raised.length - MOST_EXPLAINED)} more, on the Pairs page`] : [];
    sections.push(["Why", ...lines, ...more].join("\n"));
  }
  const lookalikes = pairs.flatMap((pair) => (pair.configured && lookalikeSentence(pair, pairs)) || []);
  if (lookalikes.length > 0) sections.push(lookalikes.join("\n"));
  if (findings.length > 0) {
    const lines = findings.map(
      ({ severity, kind, summary }) => `  ${titleOf(kind)} (${severity}): ${summary.replace(/\s+/g, " ")}`,
    );
    sections.push(["Findings", ...lines].join("\n"));
  }
  sections.push(...axesTable(pairs));
  const passed = checks.filter(({ result }) => result === "passed").length;
  if (passed > 0)
    sections.push(
      `${counted(passed, "log test")} passed. \`--json\` lists them, and any that these logs do not allow.`,
    );
  if (retracted > 0) sections.push(`Retracted, and so left out: ${counted(retracted, "event")} of these days.`);
  const unclaimed = pairs.filter((pair) => pair.status === "unclaimed").length;
  if (unclaimed > 0) {
    sections.push(
      `No floor is set for ${counted(unclaimed, "pair")}. \`dissent init\` writes a config in which to state the claims that give one.`,
    );
  }
  return sections.join("\n\n");
}

/** Its figures are those of the checker that runs now. */
function pairRow(pair: PairReport): string[] {
  const { current, recent, independence } = pair;
  const { canaries, labels } = current;
  const caught = [
    ...(canaries.bad > 0 ? [`${count(canaries.caught)}/${count(canaries.bad)} canaries`] : []),
    ...(canaries.undecided_bad > 0 ? [`${count(canaries.undecided_bad)} with no verdict`] : []),
    ...(canaries.good > 0 ? [`${count(canaries.false_rejections)}/${count(canaries.good)} known-good rejected`] : []),
    ...(labels.bad > 0 ? [`${count(labels.caught)}/${count(labels.bad)} labelled`] : []),
    ...(labels.good > 0 ? [`${count(labels.false_rejections)}/${count(labels.good)} good rejected`] : []),
  ];
  return [
    pair.maker,
    pair.checker,
    stateCell(pair),
    current.since ?? "-",
    ...floorCells(current, recent.floor),
    caught.join(", ") || "-",
    independenceCell(independence),
  ];
}

/** The axes that fall short by name, and a count of the rest: "model/control shared, 1 unknown, 3 separate". */
function independenceCell({ axes }: Independence): string {
  const worstFirst = AXIS_MARKS.flatMap((mark) => AXES.filter((axis) => markOf(axes[axis]) === mark));
  return [...groupBy(worstFirst, (axis) => levelText(axes[axis]))]
    .map(([level, some]) => `${level === "separate" || level === "unknown" ? some.length : some.join("/")} ${level}`)
    .join(", ");
}

/** Each axis with what it rests on, for the pairs of which anything is known. */
function axesTable(pairs: PairReport[]): string[] {
  const known = pairs.filter(({ independence: { axes } }) => AXES.some((axis) => markOf(axes[axis]) !== "unknown"));
  if (known.length === 0) return [];
  const rows = known.map(({ maker, checker, independence }) => [
    maker,
    checker,
    ...AXES.map((axis) => axisText(independence.axes[axis])),
  ]);
  return [table([["MAKER", "CHECKER", ...AXES.map((axis) => axis.toUpperCase())], ...rows])];
}

function stateCell({ state }: { state: State }): string {
  return STATES[state].title.toLowerCase();
}

function floorCells(
  { verdicts, disagreement }: Pick<Measures, "verdicts" | "disagreement">,
  floor: number | null,
): string[] {
  return [
    `${count(verdicts.disagreed)}/${count(verdicts.decided)}`,
    disagreement ? percent(disagreement.rate) : "-",
    floor === null ? "-" : percent(floor),
    count(verdicts.undecided),
  ];
}
