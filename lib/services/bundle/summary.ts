import { count, counted, markdownText, percent } from "@/lib/base/format";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES } from "@/lib/model/catalogue/states";
import type { PairReport, Report } from "@/lib/model/report";
import { DISCLOSURE, FILES } from "./format";

/** The page of a bundle that a person reads first. */
export function bundleSummary({ window, timezone, retracted, pairs, findings, checks }: Report): string {
  const unchecked = checks.filter(({ result }) => result === "not_checkable");
  const sections = [
    `# Dissent evidence, ${window.from} to ${window.to}`,
    `Days are those of ${markdownText(timezone)}. ${DISCLOSURE}`,
    retracted > 0 &&
      `**Retracted, and so in no figure or finding below: ${counted(retracted, "event")} of these days.** They are in ${FILES.events}.`,
    "## Check it",
    "    dissent verify BUNDLE.zip --key KEY --checkpoint KEPT.txt",
    `This needs no store and no network. It checks the signature and every event in ${FILES.events}, and works out ${FILES.report} again. ` +
      "Get the key and an earlier checkpoint by some other way than this file: whoever made it could have signed anything.",
    `## ${counted(pairs.length, "pair")}, worst first`,
    [
      "| Maker | Checker | State | Since | Rejected | Floor | Canaries caught |",
      "|---|---|---|---|---|---|---|",
      ...pairs.map((pair) => `| ${pairCells(pair).join(" | ")} |`),
    ].join("\n"),
    `## ${counted(findings.length, "finding")}`,
    findings
      .map(({ severity, kind, summary }) => `- **${titleOf(kind)}** (${severity}): ${markdownText(summary)}`)
      .join("\n"),
    unchecked.length > 0 && "## Log tests that could not run",
    unchecked
      .map(
        ({ kind, subject, missing = "" }) =>
          `- ${titleOf(kind)}, ${markdownText(subject)}: the log lacks ${markdownText(missing)}`,
      )
      .join("\n"),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function pairCells({ maker, checker, state, current, recent: { floor } }: PairReport): string[] {
  const { since, verdicts, canaries } = current;
  return [
    markdownText(maker),
    markdownText(checker),
    STATES[state].title,
    since ?? "the start",
    `${count(verdicts.disagreed)} of ${count(verdicts.decided)}`,
    floor === null ? "none" : percent(floor),
    `${count(canaries.caught)} of ${count(canaries.bad)}`,
  ];
}
