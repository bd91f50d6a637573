import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { fieldOf, panelsOf, workOf } from "@/lib/figures/compare/comparison";
import { standings } from "@/lib/figures/compare/ranking";
import { answersOf } from "@/lib/figures/compare/shared";
import { contenderNamed } from "@/lib/figures/compare/sides";
import { matchOf } from "@/lib/figures/compare/versus";
import type { Answer } from "@/lib/figures/labels/answers";
import { reportedIn } from "@/lib/figures/report/comparison";
import { panelKind } from "@/lib/model/comparison";
import type { Config } from "@/lib/model/config/schema";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { NamedEvents } from "./panel-events";

type Compared = NonNullable<EvidenceFilter["compared"]>;

const COUNTS: Record<Compared, (answer: Answer) => boolean> = {
  bad: ({ truth }) => truth === "bad",
  caught: ({ truth, disagreed }) => truth === "bad" && disagreed,
  good: ({ truth }) => truth === "good",
  false_rejections: ({ truth, disagreed }) => truth === "good" && disagreed,
  undecided_bad: ({ truth }) => truth === "bad",
  undecided_good: ({ truth }) => truth === "good",
};

/** The events behind a count of the comparison, from the code that counted them. */
export function comparedEvents(db: Db, config: Config, filter: EvidenceFilter, now: number): NamedEvents | undefined {
  const { compared, scored_on, versus, flipped, best_panel } = filter;
  if (!compared) {
    if (scored_on || versus || flipped || best_panel)
      throw new UserError("That filter needs `compared`, such as compared=bad.");
    return undefined;
  }
  if (flipped && !versus) throw new UserError("`flipped` needs `versus`.");
  return {
    seqs: comparedAnswers(db, config, filter, now).flatMap((answer) => (COUNTS[compared](answer) ? answer.seq : [])),
    answered: { week: undefined, from: undefined, to: undefined, maker: undefined, checker: undefined },
  };
}

function comparedAnswers(db: Db, config: Config, filter: EvidenceFilter, now: number): Answer[] {
  const { scored_on = "labels", maker, checker, versus, flipped, best_panel } = filter;
  const field = fieldOf(reportedIn(db, config, filter, now), maker, scored_on);
  const isUndecided = filter.compared?.startsWith("undecided");
  if (isUndecided && (best_panel || flipped))
    throw new UserError("Undecided items are counted for a checker, and not for `best_panel` or `flipped`.");
  if (best_panel) {
    const table = standings(field.checkers, scored_on);
    const panel = panelsOf(workOf(table), table).find((one) => panelKind(one) === best_panel);
    if (!panel) throw new UserError(`In these days no panel of the kind ${best_panel} can be chosen.`, 404);
    if (checker && checker !== panel.seat) throw new UserError(`That panel's best member is ${panel.seat}.`, 404);
    return answersOf(panel.duels, checker ? "b" : "a");
  }
  if (!checker) throw new UserError("A count of the comparison needs its checker.");
  if (!versus) return contenderNamed(field, checker)[isUndecided ? "undecided" : "answers"];
  const { duels, undecided } = matchOf(field, { a: checker, b: versus });
  if (isUndecided) return undecided.a;
  return answersOf(flipped ? duels.filter(({ a, b }) => a.disagreed !== b.disagreed) : duels, "a");
}
