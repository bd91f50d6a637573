export interface JointMiss {
  /** How much of the bad work every checker would miss if their misses were independent. It may be counted or weighted. */
  expected: number;
  effective_checkers: number | null;
}

/**
 * How far checkers of the same bad proposals miss the same ones. Independent miss rates multiply, so `m` typical
 * checkers all miss a share `typical ^ m`, with `typical` the geometric mean. Solving that for the share really missed
 * by all gives the effective number of checkers: 1 for copies of one checker. It has no value where nothing was missed
 * by all (it would be infinite) or nothing was caught by any.
 */
export function jointMiss(panel: { bad: number; missedByAll: number; missedByEach: number[] }): JointMiss {
  const { bad, missedByAll, missedByEach } = panel;
  if (bad === 0) return { expected: 0, effective_checkers: null };
  const logProduct = missedByEach.reduce((sum, missed) => sum + Math.log(missed / bad), 0);
  const effective = Math.log(missedByAll / bad) / (logProduct / missedByEach.length);
  return {
    expected: bad * Math.exp(logProduct),
    effective_checkers: Number.isFinite(effective) && effective > 0 ? effective : null,
  };
}
