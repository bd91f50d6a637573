import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { count, pairName } from "@/lib/base/format";
import type { Window } from "@/lib/base/window";
import type { Audit } from "@/lib/figures/audit";
import { newFinding } from "@/lib/figures/audit";
import type { PairName } from "@/lib/model/config/pairs";
import type { PairReport } from "@/lib/model/report";

const KIND = "canary_undecided";
const FEWEST = 5;

/** The latest reveal of each known-bad canary that this version of the checker was sent in the window and never decided. */
export function undecidedReveals(db: Db, names: readonly PairName[], version: string, { from, to }: Window) {
  const latest = query<{ seq: number; at: number }>(
    db,
    `SELECT max(seq) AS seq, at FROM canaries c
     WHERE maker = @maker AND checker = @checker AND version = @version AND day BETWEEN @from AND @to
       AND counts_as IN ('inconclusive', 'unanswered') AND truth = 'bad'
       AND item NOT IN (SELECT item FROM canary_withdrawals)
       AND NOT EXISTS (
         SELECT 1 FROM canaries trial INDEXED BY canaries_by_item
         WHERE trial.item = c.item AND trial.maker = c.maker AND trial.checker = c.checker AND trial.version = c.version
           AND trial.day BETWEEN @from AND @to AND trial.counts_as IN ('caught', 'missed'))
     GROUP BY item`,
  );
  return names.flatMap(({ maker, checker }) => latest.all({ maker, checker, version, from, to }));
}

/** A judge that rejects in a clear word and approves in loose prose drops its misses, and seems to catch everything. */
export function auditUndecided(pairs: readonly PairReport[]): Audit {
  const audit: Audit = { findings: [], checks: [] };
  for (const { maker, checker, current } of pairs) {
    const { canaries, scope } = current;
    const { bad, undecided_bad: undecided } = canaries;
    if (bad + undecided === 0) continue;
    const subject = pairName({ maker, checker });
    const fails = undecided >= FEWEST && undecided > bad;
    audit.checks.push({ kind: KIND, subject, result: fails ? "failed" : "passed", checked: bad + undecided });
    if (!fails) continue;
    audit.findings.push(
      newFinding({
        kind: KIND,
        subject,
        maker,
        checker,
        count: undecided,
        events: [],
        evidence: { maker, checker, canary: "undecided_bad", ...scope.canaries },
        summary: `${checker} gave no readable verdict on ${count(undecided)} of ${count(bad + undecided)} known-bad canaries. Its catch rate leaves them out, and they may be its misses.`,
      }),
    );
  }
  return audit;
}
