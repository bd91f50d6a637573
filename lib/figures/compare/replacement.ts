import { count, counted, percent, shellWord, someOf } from "@/lib/base/format";
import { STATES, severityOf, worstState } from "@/lib/model/catalogue/states";
import type { Replacement, Score } from "@/lib/model/comparison";
import { judgeOf } from "@/lib/model/config/judges";
import { isAbove } from "./neighbours";
import { FEWEST_ITEMS, scoreOf } from "./score";
import { bothRates, isAboveChance } from "./sentences";
import { contenderNamed, type Field, variantsOf } from "./sides";
import { matchOf, tested } from "./versus";

/** Another checker, model or version against the checker in question, on the items that both were given. */
interface Rival {
  name: string;
  field: Field;
  own: Score;
  theirs: Score;
  isBetter: boolean;
  /** Whether items that either left without a verdict count as wrong answers. */
  isAtWorst: boolean;
}

/**
 * What to use in place of a checker. A rank will not do, since it may have come of easier work: only a test on shared
 * items names a replacement. `fields` come in the order in which they are trusted.
 */
export function replacementFor(fields: readonly Field[], asked: string): Replacement {
  const checker = contenderNamed(fields[0] as Field, asked).name;
  const rivals = new Map<string, Rival>();
  for (const field of fields) {
    for (const name of rivalNames(field, checker)) {
      const known = rivals.get(name);
      if (known && isTestable(known)) continue;
      const rival = rivalOf(field, checker, name);
      if (!known || sharedItems(rival) > sharedItems(known)) rivals.set(name, rival);
    }
  }
  const testable = [...rivals.values()].filter(isTestable).sort((a, b) => gain(b) - gain(a));
  const better = testable.filter(({ isBetter }) => isBetter);
  const [best] = better;
  const nearest = best ?? testable[0];
  const rival = nearest ? { name: nearest.name, source: nearest.field.source } : null;
  if (best) {
    const among = better.length > 1 ? `${count(better.length)} others do better, and ${best.name} by most.` : "";
    const why = sentences(among, contrast(checker, best), caution(checker, best));
    return { checker, instead: best.name, answer: `Use ${best.name} instead of ${checker}.`, why, rival, next: null };
  }
  const { answer, why } = noneBetter(checker, testable, [...rivals.keys()]);
  const lead = fields.map((field) => betterVariant(field, checker, testable)).find(Boolean);
  const wording = lead ? { answer: lead.answer, why: sentences(lead.why, answer, why) } : { answer, why };
  return { checker, instead: null, ...wording, rival, next: howToTry(fields[0] as Field, checker) };
}

type Wording = Pick<Replacement, "answer" | "why">;

function sentences(...some: string[]): string {
  return some.filter(Boolean).join(" ");
}

function noneBetter(checker: string, testable: readonly Rival[], names: readonly string[]): Wording {
  const [closest] = testable;
  if (closest) {
    const among =
      testable.length > 1 ? `Of the ${count(testable.length)} tried, ${closest.name} scores best against it.` : "";
    return {
      answer: `No other checker is shown to do better than ${checker}.`,
      why: sentences(among, contrast(checker, closest)),
    };
  }
  const others = names.filter((name) => !name.startsWith(`${checker}@`));
  if (others.length === 0)
    return { answer: `No other checker has been tried on the work that ${checker} judges.`, why: "" };
  return {
    answer: `Too little is known to name a replacement for ${checker}.`,
    why: `${someOf(others)} ${others.length === 1 ? "checks" : "check"} the same maker, but a test takes ${FEWEST_ITEMS} bad and ${FEWEST_ITEMS} good items that both judged, with a label or as canaries.`,
  };
}

function scoredIn({ checkers }: Field, name: string) {
  return checkers.find(({ checker }) => checker === name);
}

/** Its own models and versions that are not behind its figures, challengers included. */
function otherVariants(field: Field, checker: string): string[] {
  const scored = scoredIn(field, checker);
  if (!scored) return [];
  const { variants, measured } = variantsOf(field.context, scored);
  return variants.flatMap((variant) => (measured.includes(variant) ? [] : `${checker}@${variant}`));
}

function rivalNames(field: Field, checker: string): string[] {
  const makers = new Set(scoredIn(field, checker)?.pairs.map(({ maker }) => maker));
  const others = field.checkers.filter(
    (one) => one.checker !== checker && one.pairs.some(({ maker }) => makers.has(maker)),
  );
  return [...others.map((one) => one.checker), ...otherVariants(field, checker)];
}

function rivalOf(field: Field, checker: string, name: string): Rival {
  const { a, b, duels, atWorst } = matchOf(field, { a: checker, b: name });
  const { scores, better } = tested({ a, b, duels: atWorst?.duels ?? duels });
  const isBetter = better === "b" && isAboveChance(scores.b);
  return { name, field, own: scores.a, theirs: scores.b, isBetter, isAtWorst: atWorst !== null };
}

function isTestable({ own }: Pick<Rival, "own">): boolean {
  return Math.min(own.bad, own.good) >= FEWEST_ITEMS;
}

function sharedItems({ own }: Rival): number {
  return Math.min(own.bad, FEWEST_ITEMS) + Math.min(own.good, FEWEST_ITEMS);
}

function gain({ own, theirs }: Rival): number {
  return (theirs.balanced_accuracy ?? 0) - (own.balanced_accuracy ?? 0);
}

function contrast(checker: string, { name, field, own, theirs, isAtWorst }: Rival): string {
  const items = `${count(own.bad)} bad and ${count(own.good)} good ${field.source === "labels" ? "proposals" : "canaries"}`;
  const [high, low] = [theirs, own].map(({ balanced_accuracy }) => percent(balanced_accuracy ?? 0));
  return `On the same ${items}, ${name} ${bothRates(theirs)}, where ${checker} ${bothRates(own)}. That is a balanced accuracy of ${high} against ${low}${isAtWorst ? ", with missing verdicts counted as wrong" : ""}.`;
}

/** A better score does not make a checker fit to use: it may share the maker's model, or have stopped. */
function caution(checker: string, { name, field }: Rival): string {
  const makers = new Set(scoredIn(field, checker)?.pairs.map(({ maker }) => maker));
  const pairs = scoredIn(field, name)?.pairs.filter(({ maker }) => makers.has(maker)) ?? [];
  const state = worstState(pairs.map((pair) => pair.state));
  if (!state || !severityOf(state)) return "";
  const failing = pairs.filter((pair) => pair.state === state);
  return `But ${name} ${STATES[state].one}${makers.size > 1 ? ` for ${failing.length > 2 ? counted(failing.length, "maker") : someOf(failing.map(({ maker }) => maker))}` : ""}.`;
}

/** A model or version that scored higher on other items, as one does that was replaced by a worse. It is a lead, not a test. */
function betterVariant(field: Field, checker: string, tried: readonly Rival[]): Wording | undefined {
  const scoreBy = (name: string) => {
    const { answers, isCovered } = contenderNamed(field, name);
    const score = scoreOf(answers);
    return isCovered && score.balanced_accuracy !== null ? score : undefined;
  };
  const now = scoreBy(checker);
  if (!now) return undefined;
  const [best] = otherVariants(field, checker)
    .filter((name) => !tried.some((rival) => rival.name === name))
    .flatMap((name) => {
      const own = scoreBy(name);
      return own && isTestable({ own }) && isAbove(own, now) ? { name, own } : [];
    })
    .sort((a, b) => (b.own.balanced_accuracy ?? 0) - (a.own.balanced_accuracy ?? 0));
  if (!best) return undefined;
  const variant = best.name.slice(checker.length + 1);
  const items = field.source === "labels" ? "proposals" : "canaries";
  return {
    answer: `Try going back to ${variant}.`,
    why: `As it runs now, ${checker} ${bothRates(now)}. As ${variant} it ${bothRates(best.own)}, though that was measured on other ${items}.`,
  };
}

function howToTry(field: Field, checker: string): NonNullable<Replacement["next"]> {
  const [pair] = scoredIn(field, checker)?.pairs ?? [];
  if (pair && judgeOf(field.context.config, checker)) {
    return {
      text: "To try another model in its live prompt, put the same canaries to both:",
      command: `dissent canary run --maker ${shellWord(pair.maker)} --checker ${shellWord(checker)} --count 60 --challenger MODEL`,
    };
  }
  return {
    text: "To try another, run it on the same proposals, load its verdicts with the same maker and proposal ids, and label some of them in spot checks.",
    command: null,
  };
}
