export const PAIR = { maker: "drafter", checker: "judge" };

/** Messages that say "faulty" or "sound", so that a test's checker can be as good as it likes. */
export function libraryText(bad: number, good = 0): string {
  const line = (truth: string, word: string, n: number) => {
    const content = `To: ann@example.com\nSubject: Note ${n}\n\nThis is ${word} work, number ${n}.`;
    const fault = truth === "bad" ? { category: n % 2 ? "odd" : "even", defect: `Fault ${n}` } : {};
    return JSON.stringify({ id: `${truth}-${n}`, truth, content, ...fault });
  };
  return [
    ...Array.from({ length: bad }, (_, n) => line("bad", "faulty", n)),
    ...Array.from({ length: good }, (_, n) => line("good", "sound", n)),
  ].join("\n");
}

/** A config with one pair that claims a catch rate of 80%. JSON is YAML too. */
export function canaryConfig(canaries: object, more: object = {}, pair = PAIR): string {
  const claims = { error_rate: 0.05, catch_rate: 0.8 };
  return JSON.stringify({ pairs: [{ ...pair, claims, canaries: { library: "library.jsonl", ...canaries } }], ...more });
}
