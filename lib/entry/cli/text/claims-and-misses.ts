import { count, counted, pairName, percent } from "@/lib/base/format";
import type { Miss } from "@/lib/model/misses";
import type { MeasuredClaim, SuggestedClaims } from "@/lib/model/suggested-claims";
import type { ComparisonWithMisses } from "@/lib/services/compare/with-misses";

/** Shared among a checker's pairs, each of which shows one at least. */
const MISSES_SHOWN = 10;
const LONGEST_LINE = 240;

/** What follows the ranking: for one checker, what to claim and why it missed. */
export function claimsAndMissesText({ suggested_claims, misses, versus }: ComparisonWithMisses): string {
  if (versus || suggested_claims.length === 0) return "";
  if (!misses)
    return "Add `--checker NAME` for what to use instead of it, the claims that its figures allow, and its real misses.";
  const missing = misses.filter(({ count: total }) => total > 0);
  const most = Math.ceil(MISSES_SHOWN / missing.length);
  return [
    ...suggested_claims.map(offerText),
    suggested_claims.some(({ claims }) => claims)
      ? "Each claim is the lower end of a 95% interval. It is dated, so that only later canaries and labels can support it."
      : [],
    missing.length === 0 ? "No work that it approved is labelled bad." : [],
    ...missing.map(({ count: total, items, ...pair }) =>
      [
        oneLine(
          `${pairName(pair)} approved ${counted(total, "proposal")} labelled bad${total > most ? `. The latest ${count(most)}` : ""}:`,
        ),
        ...items.slice(0, most).flatMap(missLines),
      ].join("\n"),
    ),
  ]
    .flat()
    .join("\n\n");
}

function offerText(offer: SuggestedClaims): string {
  const { claims, error_rate, catch_rate, next } = offer;
  const measured = (claim: MeasuredClaim | null) =>
    claim ? `at least ${percent(claim.claim)}, by ${claim.source}` : "none to offer";
  const rejections = catch_rate?.false_rejection ? percent(catch_rate.false_rejection.rate) : "not measured";
  const lines = [
    `Error rate: ${measured(error_rate)}`,
    `Catch rate: ${measured(catch_rate)}${catch_rate ? ` (false rejections: ${rejections})` : ""}`,
    catch_rate?.undecided ? `That counts ${counted(catch_rate.undecided, "bad item")} with no verdict as missed.` : [],
    claims
      ? `claims: { from: ${claims.from}, error_rate: ${claims.error_rate}, catch_rate: ${claims.catch_rate} }`
      : [],
    ...next.map(({ text, link, command }) => [
      text,
      `  ${command?.replaceAll("\n", " ") ?? `In the dashboard: ${link.href}`}`,
    ]),
  ];
  return [oneLine(`Claims for ${pairName(offer)}:`), ...lines.flat().map((line) => `  ${line}`)].join("\n");
}

function missLines({ event, proposal, input, content, reason, erased, label }: Miss): string[] {
  const note = label.erased ? "(erased)" : label.note;
  const lines = [
    input && `Input: ${input}`,
    content && `Work: ${content}`,
    erased ? "Its text was erased." : reason ? `The checker said: ${reason}` : "The checker gave no reason.",
    note && `Note: ${note}`,
  ];
  return [
    `  - ${oneLine(`${proposal} (event ${event}${label.by ? `, labelled by ${label.by}` : ""})`)}`,
    ...lines.flatMap((line) => (line ? `    ${oneLine(line)}` : [])),
  ];
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
}
