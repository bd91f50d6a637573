import {
  count,
  counted,
  dayName,
  markdownText,
  pairName,
  sentenceCase,
  someOf,
  spanName,
  words,
} from "@/lib/base/format";
import { textOf } from "@/lib/figures/wording/prose";
import { pairProse } from "@/lib/figures/wording/sentences";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES } from "@/lib/model/catalogue/states";
import { standingHref } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";
import { shortfallLines } from "@/lib/store/imports/shortfalls";
import type { AnsweredItem } from "./answers";
import type { Review } from "./review";

/** A week's review as a Markdown document, with links under `baseUrl`. Groups are written out in full. */
export function reviewMarkdown(review: Review, baseUrl: string): string {
  const { week, report, items, changes, days } = review;
  const { sound, untested, tooFew, dormant, passed, notCheckable } = review.rest;
  const gaps = days.filter(({ state }) => state === "none").map(({ day }) => dayName(day));
  const pairLine = (pair: PairReport) =>
    `${pairName(pair)} ${STATES[pair.state].one}. ${textOf(pairProse(pair, report))}`;
  const blocks = [
    `# Weekly review ${week}`,
    markdownText(`${spanName(report.window)} (${report.timezone}).`),
    gaps.length > 0 ? `No data arrived on ${gaps.join(", ")}.` : "",
    ...shortfallLines(review).map(markdownText),
    ...review.alerts.map(({ facts }) => `Open alert: ${markdownText(facts.title)}`),
    ...signOffBlocks(review),
    "## What needs you",
    ...(items.length > 0 ? items.flatMap((item) => itemBlocks(item, baseUrl)) : ["Nothing was raised."]),
    ...list(
      "## Since last week",
      (changes ?? []).map(({ what, subjects }) => `${what}: ${subjects.join(", ")}`),
    ),
    ...standingBlocks(review, baseUrl),
    ...list("## Not known", [
      ...[...untested, ...tooFew].map(pairLine),
      ...(dormant.length > 0 ? [`${STATES.dormant.title}: ${someOf(dormant.map(pairName))}`] : []),
      ...notCheckable.map(
        ({ kind, missing, subjects }) =>
          `${titleOf(kind)} could not be looked for without ${missing}: ${someOf(subjects)}`,
      ),
    ]),
    ...list("## Fine", [
      ...sound.map(pairLine),
      ...passed.map(({ kind, checked }) => `${titleOf(kind)}: none in ${counted(checked, "event")}`),
    ]),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function standingBlocks({ standing, report }: Review, baseUrl: string): string[] {
  const lines = standing.map(
    ({ rule, count }) =>
      `- ${markdownText(rule)}: [${counted(count, "message")}](<${baseUrl}${standingHref(rule, report.window)}>)`,
  );
  return lines.length > 0 ? ["## Standing approvals", lines.join("\n")] : [];
}

function signOffBlocks({ signOffs, differences }: Review): string[] {
  if (signOffs.length === 0) return ["Not signed off."];
  return [
    ...signOffs.map(({ seq, at, origin, data, text }) =>
      markdownText(
        `Signed off by ${origin.key} at ${new Date(at).toISOString()} (event ${seq}), with ` +
          `${counted(data.items.open, "item")} open. ${text?.note ?? ""}`,
      ),
    ),
    ...list(
      "## Changed since it was signed",
      differences.map(({ subject, figure, signed, now }) => `${subject}, ${figure}: signed as ${signed}, now ${now}`),
    ),
  ];
}

function itemBlocks(item: AnsweredItem, baseUrl: string): string[] {
  const { title, urgency, state, through, summary, cause, next, action, entries, notes } = item;
  const link = (label: string, path: string) => `[${markdownText(label)}](<${baseUrl}${path}>)`;
  const members = entries.map((entry) => `- ${link(entry.title, entry.href)}: ${markdownText(textOf(entry.summary))}`);
  return [
    `### ${markdownText(title)}`,
    `*${sentenceCase(urgency)}, ${words(state)}${through ? ` through ${through}` : ""}.* ${markdownText(textOf(summary))}`.trim(),
    cause ? `**Likely cause.** ${markdownText(cause)}` : "",
    `**Next.** ${markdownText(next)} ${link(action.label, action.href)}`,
    entries.length > 1 ? `All ${count(entries.length)}:\n\n${members.join("\n")}` : "",
    ...notes.map(({ by, text }) => `> ${markdownText(`Note by ${by}: ${text}`)}`),
  ];
}

function list(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading, lines.map((line) => `- ${markdownText(line)}`).join("\n")] : [];
}
