import { groupBy, sumOf } from "@/lib/base/collections";
import { counted, pairName } from "@/lib/base/format";
import type { Check, Report } from "@/lib/model/report";

const MOST_LISTED_PAIRS = 10;

/** Where many pairs pass a check, or lack the same thing for it, it is given once for all of them. A failure never is. */
export function foldedChecks({ checks, pairs }: Report): Check[] {
  const names = new Set(pairs.map(pairName));
  const alike = groupBy(checks, ({ kind, subject, result, missing }) =>
    JSON.stringify([kind, result, missing, names.has(subject) || subject]),
  );
  return [...alike.values()].flatMap((group) => {
    const [first] = group;
    if (!first || first.result === "failed" || group.length <= MOST_LISTED_PAIRS) return group;
    return { ...first, subject: counted(group.length, "pair"), checked: sumOf(group, ({ checked }) => checked) };
  });
}
