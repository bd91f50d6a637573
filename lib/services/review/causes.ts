import { groupBy } from "@/lib/base/collections";
import type { CapKind } from "@/lib/figures/independence/caps";
import { CAPS } from "@/lib/figures/independence/caps";
import type { Kind } from "@/lib/model/catalogue/alerts";
import type { State } from "@/lib/model/catalogue/states";
import { REJECTS_TOO_LITTLE } from "@/lib/model/catalogue/states";
import type { ReviewEntry } from "./entries";
import { mostUrgentFirst } from "./entries";

/** States, findings and alerts that are signs of the same trouble when they concern one checker. */
const SIGNS: Record<string, (State | Kind)[]> = {
  lets_faults_through: [
    ...REJECTS_TOO_LITTLE,
    "overclaimed",
    "indiscriminate",
    "disagreement_dropped",
    "model_under_floor",
    "breached_in_window",
    "canaries_too_easy",
    "blind_spot",
  ],
  gives_no_answer: ["undecided", "canary_undecided"],
  rejects_too_much: ["rejects_everything", "disagreement_surged"],
  lacks_independence: ["not_independent", ...(Object.keys(CAPS) as CapKind[])],
  sends_no_data: ["silent", "volume_dropped", "pair_silent", "panel_silent", "source_silent"],
};
const TROUBLE_OF = new Map<string, string>(
  Object.entries(SIGNS).flatMap(([trouble, signs]) => signs.map((sign) => [sign, trouble] as const)),
);

/** Entries that one action would probably mend, each list led by the one to act on. The input is most urgent first. */
export function byCause(entries: readonly ReviewEntry[]): ReviewEntry[][] {
  const isStale = entries.some(({ kind }) => kind === "stale");
  const silent = entries.flatMap(({ pair }) => (pair?.state === "silent" ? pair : []));
  const silentOfMaker = groupBy(silent, ({ maker }) => maker);
  const silentOfChecker = groupBy(silent, ({ checker }) => checker);

  function causeOf({ kind, subject, pair, checker, state }: ReviewEntry): string[] {
    const trouble = TROUBLE_OF.get(state ?? kind);
    if (kind === "stale" || (isStale && trouble === "sends_no_data")) return ["stale"];
    if (kind === "unclaimed") return [kind];
    if (pair?.state === "silent") {
      const isMakerQuiet =
        (silentOfMaker.get(pair.maker)?.length ?? 0) > (silentOfChecker.get(pair.checker)?.length ?? 0);
      if (isMakerQuiet) return ["maker", pair.maker];
    }
    const member = pair?.recent.seats.find((seat) => seat.state === pair.state)?.checker;
    return trouble && checker !== undefined ? [trouble, member ?? checker] : [kind, subject];
  }

  const rank = ({ kind, pair }: ReviewEntry) => (kind === "stale" ? -1 : pair?.recent.seats.length ? 1 : 0);
  const causes = groupBy(entries, (entry) => JSON.stringify(causeOf(entry)));
  return [...causes.values()].map((own) => own.sort((a, b) => mostUrgentFirst(a, b) || rank(a) - rank(b)));
}
