import { count, percent, shellWord, someOf } from "@/lib/base/format";
import type { Replacement, Score } from "@/lib/model/comparison";
import { judgeOf } from "@/lib/model/config/judges";
import type { Fitness } from "./fitness";
import { fitnessOf } from "./fitness";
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
  const better = testable.flatMap((one) => (one.isBetter ? { ...one, ...fitnessOf(one.field, checker, one) } : []));
  const best = better.find(({ isFailing }) => !isFailing) ?? better.find(({ isUsable }) => isUsable);
  const nearest = best ?? better[0] ?? testable[0];
  const rival = nearest ? { name: nearest.name, source: nearest.field.source } : null;
  const back = wayBack(fields, checker);
  if (best) {
    const orBack = back && back.name !== best.name ? `Or try going back to ${back.target}.` : "";
    const why = sentences(whyBest(checker, best, better), orBack);
    return { checker, instead: best.name, answer: `Use ${best.name} instead of ${checker}.`, why, rival, next: null };
  }
  const { answer, why } = noneFit(checker, better) ?? noneBetter(checker, testable, [...rivals.keys()]);
  const wording = back
    ? { answer: `Try going back to ${back.target}.`, why: sentences(back.why, answer, why) }
    : { answer, why };
  return { checker, instead: null, ...wording, rival, next: howToTry(fields[0] as Field, checker) };
}

type Wording = Pick<Replacement, "answer" | "why">;

function sentences(...some: string[]): string {
  return some.filter(Boolean).join(" ");
}

/** A rival that is shown to be better, which is not to say that it is fit to use. */
type Candidate = Rival & Fitness;

function whyBest(checker: string, best: Candidate, better: readonly Candidate[]): string {
  const [top = best] = better;
  const isFirstOfMany = top === best && better.length > 1;
  return sentences(
    isFirstOfMany ? `${count(better.length)} others do better, and ${best.name} by most.` : "",
    contrast(checker, best),
    best.isFailing ? `But ${best.name} falls short too: it ${best.fault}.` : "",
    best.caution,
    top === best ? "" : `${top.name} scores at least as well, but ${top.fault}.`,
  );
}

function noneFit(checker: string, [top, ...others]: readonly Candidate[]): Wording | undefined {
  if (!top) return undefined;
  const rest = others.map(({ name }) => name);
  return {
    answer: `No checker that scores better than ${checker} is fit to replace it.`,
    why: sentences(
      contrast(checker, top),
      `But ${top.name} ${top.fault}.`,
      rest.length > 0 ? `${someOf(rest)} ${rest.length === 1 ? "is" : "are"} failing too.` : "",
    ),
  };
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

/** The earlier model or version that the report advises. It did better on other items, so it is a lead and not a test. */
function wayBack(fields: readonly Field[], checker: string): { name: string; target: string; why: string } | undefined {
  const pairs = scoredIn(fields[0] as Field, checker)?.pairs ?? [];
  const first = pairs.find(({ go_back }) => go_back);
  const variant = first?.current.change?.from;
  if (!first?.go_back || !variant) return undefined;
  const name = `${checker}@${variant}`;
  const makers = pairs.flatMap(({ maker, go_back, current }) =>
    go_back && current.change?.from === variant ? maker : [],
  );
  if (makers.length < pairs.length) return { name, target: `${variant} for ${someOf(makers)}`, why: first.go_back };
  const why = fields.map((field) => thenAndNow(field, checker, variant)).find(Boolean) ?? first.go_back;
  return { name, target: variant, why };
}

function thenAndNow(field: Field, checker: string, variant: string): string | undefined {
  const name = `${checker}@${variant}`;
  if (!otherVariants(field, checker).includes(name)) return undefined;
  const [now, then] = [checker, name].map((side) => {
    const { answers, isCovered } = contenderNamed(field, side);
    const score = scoreOf(answers);
    return isCovered && score.balanced_accuracy !== null ? score : undefined;
  });
  if (!now || !then) return undefined;
  const items = field.source === "labels" ? "proposals" : "canaries";
  return `As it runs now, ${checker} ${bothRates(now)}. As ${variant} it ${bothRates(then)}, though that was measured on other ${items}.`;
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
