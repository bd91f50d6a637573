import { groupBy } from "@/lib/collections";
import { count, counted, dayName, percent, words } from "@/lib/format";
import type { FloorReport, PairReport, Report } from "@/lib/report/types";
import { table } from "./table";

const FLOOR_HEADINGS = ["STATUS", "DISAGREED", "RATE", "FLOOR"];

/** The report as the terminal shows it. */
export function reportText({ window, timezone, retracted, pairs, checkers, findings, checks }: Report): string {
  const sections = [`${dayName(window.from)} to ${dayName(window.to)} (${timezone})`];
  if (pairs.length === 0) sections.push("No verdicts. Load a log with `dissent ingest FILE`.");
  else
    sections.push(
      table([["MAKER", "CHECKER", ...FLOOR_HEADINGS, "CAUGHT", "DIAGNOSIS", "INDEPENDENCE"], ...pairs.map(pairRow)]),
    );
  if (checkers.length > 0) {
    const rows = checkers.map((row) => [row.checker, count(row.makers.length), ...floorCells(row)]);
    sections.push(table([["CHECKER", "MAKERS", ...FLOOR_HEADINGS], ...rows]));
  }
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

function pairRow(pair: PairReport): string[] {
  const { canaries, labels, independence } = pair;
  const caught = [
    ...(canaries.bad > 0 ? [`${count(canaries.caught)}/${count(canaries.bad)} canaries`] : []),
    ...(labels.bad > 0 ? [`${count(labels.caught)}/${count(labels.bad)} labelled`] : []),
  ];
  const weakest = `${independence.weakest} ${independence.axes[independence.weakest].level ?? "unknown"}`;
  return [
    pair.maker,
    pair.checker,
    ...floorCells(pair),
    caught.join(", ") || "-",
    words(pair.diagnosis),
    `${independence.score}/12, ${weakest}`,
  ];
}

function floorCells({ status, alarm, verdicts, disagreement, floor }: FloorReport): string[] {
  return [
    status === "breach" ? `breach since ${alarm.since}` : status,
    `${count(verdicts.disagreed)}/${count(verdicts.decided)}`,
    disagreement ? percent(disagreement.rate) : "-",
    floor === null ? "-" : percent(floor),
  ];
}
