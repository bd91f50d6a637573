import { groupBy } from "@/lib/base/collections";
import { count, counted, dayName, percent, words } from "@/lib/base/format";
import { worstPairsFirst } from "@/lib/figures/report/concern";

import { lookalikeSentence } from "@/lib/figures/wording/lookalike";
import type { State } from "@/lib/model/catalogue/states";
import { STATES } from "@/lib/model/catalogue/states";
import type { FloorReport, PairReport, Report } from "@/lib/model/report";
import { type Shortfalls, shortfallLines } from "@/lib/store/imports/shortfalls";
import { table } from "./table";

const FLOOR_HEADINGS = ["STATE", "DISAGREED", "RATE", "FLOOR", "UNDECIDED"];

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
        ["MAKER", "CHECKER", ...FLOOR_HEADINGS, "CAUGHT", "DIAGNOSIS", "INDEPENDENCE"],
        ...worstPairsFirst(pairs, window.to).map(pairRow),
      ]),
    );
  if (checkers.length > 0) {
    const rows = checkers.map((row) => [row.checker, count(row.makers.length), ...floorCells(row, checkerState(row))]);
    sections.push(table([["CHECKER", "MAKERS", ...FLOOR_HEADINGS], ...rows]));
  }
  const lookalikes = pairs.flatMap((pair) => (pair.configured && lookalikeSentence(pair, pairs)) || []);
  if (lookalikes.length > 0) sections.push(lookalikes.join("\n"));
  if (findings.length > 0) {
    const lines = findings.map(
      ({ severity, kind, summary }) => `  ${severity}, ${kind}: ${summary.replace(/\s+/g, " ")}`,
    );
    sections.push(["Findings", ...lines].join("\n"));
  }
  if (checks.length > 0) {
    const tallies = [...groupBy(checks, (check) => check.result)].map(
      ([result, all]) => `${count(all.length)} ${words(result)}`,
    );
    sections.push(`Checks: ${tallies.join(", ")}. \`--json\` lists them.`);
  }
  if (retracted > 0) sections.push(`Retracted, and so left out: ${counted(retracted, "event")} of these days.`);
  const unclaimed = pairs.filter((pair) => pair.status === "unclaimed").length;
  if (unclaimed > 0) {
    sections.push(
      `No claims, and so no floor, for ${counted(unclaimed, "pair")}. \`dissent init\` writes a config to state them in.`,
    );
  }
  return sections.join("\n\n");
}

function pairRow({ pair, concern }: { pair: PairReport; concern: State }): string[] {
  const { canaries, labels, independence } = pair;
  const caught = [
    ...(canaries.bad > 0 ? [`${count(canaries.caught)}/${count(canaries.bad)} canaries`] : []),
    ...(canaries.undecided_bad > 0 ? [`${count(canaries.undecided_bad)} with no verdict`] : []),
    ...(canaries.false_rejections > 0
      ? [`${count(canaries.false_rejections)}/${count(canaries.good)} decoys rejected`]
      : []),
    ...(labels.bad > 0 ? [`${count(labels.caught)}/${count(labels.bad)} labelled`] : []),
  ];
  const weakest = `${independence.weakest} ${independence.axes[independence.weakest].level ?? "unknown"}`;
  return [
    pair.maker,
    pair.checker,
    ...floorCells(pair, concern),
    caught.join(", ") || "-",
    words(pair.diagnosis),
    `${independence.score}/12, ${weakest}`,
  ];
}

function checkerState({ status, verdicts }: FloorReport): State {
  return status !== "breach" && verdicts.undecided > verdicts.decided ? "undecided" : status;
}

function floorCells({ status, alarm, verdicts, disagreement, floor }: FloorReport, state: State): string[] {
  const label = STATES[state].title.toLowerCase();
  const since = `${state === "breach" ? "" : ", in breach"} since ${alarm.since}`;
  return [
    status === "breach" ? label + since : label,
    `${count(verdicts.disagreed)}/${count(verdicts.decided)}`,
    disagreement ? percent(disagreement.rate) : "-",
    floor === null ? "-" : percent(floor),
    count(verdicts.undecided),
  ];
}
