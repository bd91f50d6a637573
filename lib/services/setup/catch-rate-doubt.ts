/** The set-up page takes percentages and the config takes shares, so 0.8 typed for 80% arrives as 0.008. */
export function catchRateDoubt(catchRate: number): string | undefined {
  if (catchRate >= 0.01) return undefined;
  const [typed, meant] = [100, 10_000].map((scale) => Number((catchRate * scale).toPrecision(12)));
  return (
    `That is a catch rate of ${typed}%. Did you mean ${meant}%? Then check the error rate's unit too. ` +
    "A catch rate under 1% can be claimed only in the config file."
  );
}
