import { hash } from "node:crypto";
import { groupBy } from "@/lib/base/collections";
import { count } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { Prose } from "@/lib/figures/wording/prose";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES } from "@/lib/model/catalogue/states";
import type { Report } from "@/lib/model/report";
import { byCause } from "./causes";
import type { ReviewEntry } from "./entries";
import { asOf, mostUrgentFirst } from "./entries";

/** One thing to read and answer: the problems that have one cause, or many causes of one kind. */
export interface ReviewItem
  extends Pick<ReviewEntry, "urgency" | "title" | "gist" | "summary" | "cause" | "next" | "action"> {
  /** Follows from the entries, so an answer cannot cover one that arrived after the page was drawn. */
  id: string;
  /** Worst first. */
  entries: ReviewEntry[];
}

/** More causes of one kind than this become one item. */
const MOST_APART = 3;

/** The entries as items, worst first. However many pairs there are, the list stays short. */
export function reviewItems(all: readonly ReviewEntry[], report: Report): ReviewItem[] {
  const causes = byCause(all.toSorted(mostUrgentFirst));
  const kinds = groupBy(causes, ([lead]) => `${lead?.urgency} ${lead?.kind}`);
  return [...kinds.values()]
    .flatMap((alike) => (alike.length > MOST_APART ? [alike.flat().sort(mostUrgentFirst)] : alike))
    .flatMap(([lead, ...others]) => (lead ? itemOf(lead, [lead, ...others], report) : []));
}

export function idOf(keys: string[]): string {
  return hash("sha256", JSON.stringify(keys.toSorted())).slice(0, 16);
}

function itemOf(lead: ReviewEntry, entries: ReviewEntry[], report: Report): ReviewItem {
  const { urgency, title, gist, summary, cause, next, action } = lead;
  const item = { id: idOf(entries.map(({ key }) => key)), urgency, title, gist, summary, cause, next, action, entries };
  const alike = entries.filter(
    ({ kind, pair }) => kind === lead.kind && (pair === lead.pair || !pair?.recent.seats.length),
  );
  const subjects = new Set(alike.map(({ subject }) => subject)).size;
  if (subjects === 1) return item;

  const ofWorst = (prose: Prose) => [`The worst is ${lead.subject}. `, ...prose];
  const many = { ...item, gist: ofWorst(gist), summary: ofWorst(summary) };
  if (!lead.state) return { ...many, title: `${titleOf(lead.kind)}: ${count(subjects)} cases` };
  if (lead.state === "unclaimed") {
    return {
      ...item,
      title: `${count(subjects)} pairs ${STATES.unclaimed.many}`,
      summary: [],
      next: "Set default claims, to give every pair a floor at once.",
      action: { label: "Set default claims", href: "/config#default-claims" },
    };
  }

  const checkers = new Set(alike.map(({ checker }) => checker)).size;
  const { one, many: several } = STATES[lead.state];
  if (checkers === 1) return { ...many, title: `${lead.checker} ${one}, for ${count(subjects)} makers` };
  const list = href("/pairs", { show: lead.pair?.state, ...(lead.pair ? asOf(lead.pair, report) : report.window) });
  return { ...many, title: `${count(checkers)} checkers ${several}`, action: { label: "See them all", href: list } };
}
