import { counted, pairName, percent, percentRange, words } from "@/lib/base/format";
import { rejectsGoodWarning } from "@/lib/figures/wording/flattered-catch";
import { isLivePath } from "@/lib/services/canaries/planting/route";
import type { RunResult } from "@/lib/services/canaries/run";
import { EXHAUSTED, tokensText } from "@/lib/services/canaries/status-text";

const NONE_FREE =
  "No more could be issued: the library is exhausted, but for any that wait for an answer or for another try. " +
  "`dissent canary status` says how many are left.";

const LINES_SHOWN = 20;

/** A run, for the terminal. */
export function runText(run: RunResult): string {
  const { via, issued, requested, bad, caught, good, false_rejections, inconclusive, results } = run;
  const lines = [`${pairName(run)}: issued ${issued} of ${counted(requested, "canary", "canaries")} via ${via}.`];
  if (run.pending > 0)
    lines.push(
      via === "inbox"
        ? "Each will be made from a new draft of that agent's, within a week."
        : "They wait for the pipeline to pull them.",
    );
  const warning = rejectsGoodWarning(run, "run");
  if (warning) lines.push(`Warning: ${warning.title}. ${warning.detail}`);
  if (run.catch) {
    lines.push(`Caught ${caught} of ${bad} known-bad: ${percent(run.catch.rate)} (${percentRange(run.catch)}).`);
  }
  if (good > 0) lines.push(`Wrongly rejected ${false_rejections} of ${good} known-good.`);
  if (inconclusive > 0) {
    lines.push(
      `${inconclusive} inconclusive, and so no trial. If the replies do hold a verdict, set ${via === "replay" ? "the judge's words or field" : "via.words or via.field"}.`,
    );
  }

  const notable = results.filter(({ result }) => result !== "caught" && result !== "passed");
  for (const { result, name, item, defect, reason } of notable.slice(0, LINES_SHOWN)) {
    const detail = (result === "missed" ? defect : reason)?.replace(/\s+/g, " ").slice(0, 160);
    lines.push(`  ${words(result)}: ${name ?? item}${detail ? `. ${detail}` : ""}`);
  }
  if (notable.length > LINES_SHOWN) lines.push(`  and ${notable.length - LINES_SHOWN} more, on the Canaries page`);
  if (run.challenger) {
    const { model, ...own } = run.challenger;
    lines.push(
      `The challenger ${model} caught ${own.caught} of ${own.bad} and wrongly rejected ${own.false_rejections} of ${own.good}, ` +
        `with ${own.inconclusive} inconclusive. To test the difference:`,
      `  dissent compare --source canaries --checker ${run.checker} --checker ${run.checker}@${model}`,
    );
  }
  if (run.tokens) lines.push(`The replays used ${tokensText(run.tokens)}.`);
  if (run.exhausted) lines.push(inconclusive > 0 || isLivePath(via) ? NONE_FREE : EXHAUSTED);
  return lines.join("\n");
}
