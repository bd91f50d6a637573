import { addDays, dayOf } from "@/lib/base/days";
import { counted, dayName, someOf } from "@/lib/base/format";
import { CAPS } from "@/lib/figures/independence/caps";
import { isMakersModel } from "@/lib/figures/independence/makers-model";
import { compareStates, STATES, type State, severityOf, worstState } from "@/lib/model/catalogue/states";
import type { Score } from "@/lib/model/comparison";
import type { PairReport } from "@/lib/model/report";
import { contenderNamed, type Field } from "./sides";

/** Evidence is old once it ends this many days ago. */
const OLD_DAYS = 14;

/** A better score does not make a checker fit to use: it may share the maker's model, fail its claims, or have stopped. */
export interface Fitness {
  isFailing: boolean;
  /** Whether it may be advised. A failing one may only replace a checker that fails at least as badly. */
  isUsable: boolean;
  /** What is wrong with it, to follow its name. Empty where it is not failing. */
  fault: string;
  /** A sentence on how far its evidence can be trusted, or else empty. */
  caution: string;
}

/** How a rival, which is another checker or `CHECKER@VARIANT`, would do for the makers of `checker`. */
export function fitnessOf(field: Field, checker: string, rival: { name: string; theirs: Score }): Fitness {
  const scoredOf = (name: string) => field.checkers.find((one) => one.checker === name);
  const own = scoredOf(checker)?.pairs ?? [];
  const other = scoredOf(rival.name)?.pairs.filter(({ maker }) => own.some((pair) => pair.maker === maker));
  const faults = other
    ? other.map(
        (pair) => ({ maker: pair.maker, state: isDependent(pair) ? "not_independent" : failureOf(pair) }) as const,
      )
    : own.map((pair) => ({
        maker: pair.maker,
        state: variantFailure(field, pair, rival.name.slice(checker.length + 1), rival.theirs),
      }));
  const states = faults.flatMap(({ state }) => state ?? []);
  const state = states.includes("not_independent") ? "not_independent" : worstState(states);
  const caution = cautionOn(field, rival.name, other ?? []);
  if (!state) return { isFailing: false, isUsable: true, fault: "", caution };

  const ownState = worstState(own.flatMap((pair) => failureOf(pair) ?? []));
  const makers = faults.flatMap((fault) => (fault.state === state ? fault.maker : []));
  const scope = own.length > 1 ? ` for ${makers.length > 2 ? counted(makers.length, "maker") : someOf(makers)}` : "";
  return {
    isFailing: true,
    isUsable: state !== "not_independent" && ownState !== undefined && compareStates(state, ownState) >= 0,
    fault: `${STATES[state].one}${scope}`,
    caution,
  };
}

/** Silence is no failure here, since a candidate may have been tried on canaries or old work alone. */
function failureOf({ state }: PairReport): State | undefined {
  return severityOf(state) && state !== "silent" ? state : undefined;
}

/** The state is not enough: a worse one hides this, and it looks only at the last fortnight's logs. */
function isDependent({ state, recent, independence }: PairReport): boolean {
  return state === "not_independent" || recent.caps.length > 0 || independence.axes.model.level === 0;
}

/** A model or version has no state of its own. It keeps whatever its checker shares with the maker, bar the model. */
function variantFailure(field: Field, pair: PairReport, variant: string, score: Score): State | undefined {
  const history = field.context.histories.find(
    ({ maker, checker }) => maker === pair.maker && checker === pair.checker,
  );
  const sharesMore = Object.entries(CAPS).some(
    ([kind, { axis }]) => axis !== "model" && pair.recent.caps.some((cap) => cap === kind),
  );
  if (sharesMore || (history && isMakersModel(field.context, history, variant))) return "not_independent";
  return pair.claims && score.catch && score.catch.high < pair.claims.catch_rate ? "overclaimed" : undefined;
}

function cautionOn(field: Field, name: string, pairs: readonly PairReport[]): string {
  const { config, lastDay } = field.context;
  const newest = contenderNamed(field, name).answers.reduce((most, { at }) => Math.max(most, at), 0);
  const day = dayOf(newest, config.timezone);
  if (day <= addDays(lastDay, -OLD_DAYS))
    return `The evidence on ${name} is old: it ends on ${dayName(day)}, so try it on today's work first.`;
  if (pairs.length === 0 || pairs.some(({ recent }) => recent.silence === null)) return "";
  return `${name} has judged no real work ${pairs.some(({ last_active }) => last_active) ? "lately" : "yet"}.`;
}
