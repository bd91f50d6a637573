import { BUILT_IN_GATE } from "@/lib/model/events/gate";

interface Guarding {
  pairs: { checker: string; guards?: string }[];
  panels: Record<string, { guards?: string }>;
  gates: Record<string, unknown>;
}

/** Each `guards` that names neither the built-in gate nor one under `gates`, with its place in the config. */
export function unlistedGuards({ pairs, panels, gates }: Guarding) {
  return [
    ...pairs.map(({ checker, guards }, index) => ({ checker, guards, path: ["pairs", index, "guards"] })),
    ...Object.entries(panels).map(([checker, { guards }]) => ({
      checker,
      guards,
      path: ["panels", checker, "guards"],
    })),
  ].flatMap(({ guards: gate, ...place }) =>
    gate === undefined || gate === BUILT_IN_GATE || Object.hasOwn(gates, gate) ? [] : { gate, ...place },
  );
}

/** Whether a name is one slip from `dissent`, apart from case, punctuation and doubled letters. */
export function resemblesBuiltInGate(name: string): boolean {
  const letters = name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const undoubled = (word: string) => word.replace(/(.)\1+/g, "$1");
  if (isOneSlipFrom(letters, BUILT_IN_GATE)) return true;
  return letters[0] === BUILT_IN_GATE[0] && isOneSlipFrom(undoubled(letters), undoubled(BUILT_IN_GATE));
}

/** A letter that is added, lost, changed or moved leaves two words equal once each has dropped one at most. */
function isOneSlipFrom(a: string, b: string): boolean {
  const shortened = (word: string) => [word, ...[...word].map((_, at) => word.slice(0, at) + word.slice(at + 1))];
  return shortened(a).some((word) => shortened(b).includes(word));
}
