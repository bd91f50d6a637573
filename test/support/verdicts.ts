import { addDays } from "@/lib/base/days";
import { VERDICTS, type Verdict, type VerdictData, verdictEvent } from "@/lib/model/events/verdicts";

/** A config that gives every pair a floor of 4%. */
export const CLAIMS = "defaults:\n  claims: { error_rate: 0.05, catch_rate: 0.8 }\n";

type Batch = { day: string } & Partial<Record<Verdict, number>> & Partial<VerdictData>;

/** So many of each verdict at noon UTC on one day, as in `verdicts({ day, approve: 90, reject: 10 })`. */
export function verdicts({ day, approve, reject, revise, abstain, error, ...data }: Batch) {
  const totals = { approve, reject, revise, abstain, error };
  return VERDICTS.flatMap((verdict) =>
    Array.from({ length: totals[verdict] ?? 0 }, () =>
      verdictEvent.create(Date.parse(`${day}T12:00:00Z`), { maker: "drafter", checker: "judge", verdict, ...data }),
    ),
  );
}

/** Six days of 100 approvals. Under a floor of 4%, a new pair's alarm opens on the last, which is `day`. */
export function approvingAll(day: string, data: Partial<VerdictData> = {}): Batch[] {
  return [-5, -4, -3, -2, -1, 0].map((offset) => ({ day: addDays(day, offset), approve: 100, ...data }));
}
