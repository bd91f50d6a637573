import { count } from "@/lib/base/format";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { evidenceHref } from "@/lib/model/evidence-filter";

/** Text in which each count carries the address of its events. */
export type Prose = (string | { text: string; href: string })[];

export function textOf(prose: Prose): string {
  return prose
    .map((part) => (typeof part === "string" ? part : part.text))
    .join("")
    .trim();
}

export function link(total: number, filter: EvidenceFilter): Prose[number] {
  return total === 0 ? "0" : { text: count(total), href: evidenceHref(filter) };
}
