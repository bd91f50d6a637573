import type { Problem } from "@/lib/proof/verification";

/** Sentences for people. A later version may word them otherwise without any figure changing. */
const PROSE = /^(summary|next|reasons|remedy|missing|(\w+_)?why_not)$/;
/** Machines differ in the last bits of `exp` and `log`. */
const TOLERANCE = 1e-9;

export interface Comparison {
  problems: Problem[];
  isReworded: boolean;
}

/**
 * Holds a bundle's report against the one worked out from its events. A field that is left out counts as changed, so
 * whoever adds to the report must raise the bundle's version, and excuse the addition in older ones.
 */
export function compareReport(stated: unknown, recomputed: unknown): Comparison {
  const comparison: Comparison = { problems: [], isReworded: false };
  compare(stated, JSON.parse(JSON.stringify(recomputed)), "", comparison);
  return comparison;
}

function compare(stated: unknown, wanted: unknown, path: string, into: Comparison): void {
  const differs = (says: unknown, gives: unknown, what = path) => {
    const [a, b] = [says, gives].map((value) => JSON.stringify(value)?.slice(0, 200) ?? "nothing");
    into.problems.push({
      code: "figure_differs",
      message: `The report says ${a} for ${what}, and the events give ${b}.`,
    });
  };
  if (Array.isArray(stated) && Array.isArray(wanted)) {
    if (stated.length !== wanted.length) differs(stated.length, wanted.length, `the length of ${path}`);
    else for (const [index, item] of wanted.entries()) compare(stated[index], item, `${path}[${index}]`, into);
  } else if (isObject(stated) && isObject(wanted)) {
    for (const key of new Set([...Object.keys(wanted), ...Object.keys(stated)])) {
      if (PROSE.test(key)) into.isReworded ||= JSON.stringify(stated[key]) !== JSON.stringify(wanted[key]);
      else compare(stated[key], wanted[key], path ? `${path}.${key}` : key, into);
    }
  } else if (stated !== wanted && !isClose(stated, wanted)) {
    differs(stated, wanted);
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isClose(a: unknown, b: unknown): boolean {
  return typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= TOLERANCE * Math.abs(b);
}
