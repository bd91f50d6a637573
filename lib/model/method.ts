import { FINDING_KINDS } from "./catalogue/findings";

/** How a report's figures were worked out. A bundle's signature covers it. */
export interface Method {
  version: number;
  /** The kinds of finding that were looked for. */
  kinds: string[];
}

/**
 * What each version of the method added or changed: a field of the report, as its path without list positions, or a kind of
 * finding. A new kind of finding needs no entry.
 */
const CHANGES: Record<number, string[]> = {
  2: ["log_rewritten", "canary_uncommitted"],
};

export const METHOD: Method = { version: Math.max(...Object.keys(CHANGES).map(Number)), kinds: FINDING_KINDS };

/** Whether today's method may give another value for a field, or for a kind of finding, than an earlier or later one did. */
export function hasMethodChanged(then: Method, figure: { field: string } | { kind: string }): boolean {
  if (then.version > METHOD.version) return true;
  const changed = Object.entries(CHANGES).flatMap(([version, names]) => (Number(version) > then.version ? names : []));
  if ("field" in figure) return changed.some((name) => `${figure.field}.`.startsWith(`${name}.`));
  return changed.includes(figure.kind) || then.kinds.includes(figure.kind) !== METHOD.kinds.includes(figure.kind);
}
