import type { ScanResult } from "@/lib/services/scan/result";

const MOST_NAMED = 3;

/** A scan for people: the findings, what was left out, and one line of verdict. */
export function scanText({ files, findings, allowed, skipped, unread }: ScanResult): string {
  const reasons = [...new Set(skipped.map(({ reason }) => reason))];
  const leftOut = reasons.map((reason) => {
    const names = skipped.filter((entry) => entry.reason === reason).map(({ file }) => file);
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more (see --json)` : "";
    return `Left out, ${reason}: ${names.slice(0, MOST_NAMED).join(", ")}${more}`;
  });
  const incomplete = unread.length > 0 ? ` Not clean: ${count(unread.length, "path")} could not be read.` : "";
  return [
    ...findings.map(({ file, line, primitive }) => `${file}:${line}  ${primitive}`),
    ...leftOut,
    `Read ${count(files, "file")}: ${count(findings.length, "send")} outside the wrapper, ${allowed.length} allowed.${incomplete}`,
  ].join("\n");
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
