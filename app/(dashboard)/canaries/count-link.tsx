import { CountLink } from "@/app/_components/figures";
import type { CanaryQuery } from "@/lib/figures/canaries/evidence";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";

/** Which canaries are being counted. */
export type Scope = EvidenceFilter;

/** Those of the checker that runs now. */
export function scopeOf({ maker, checker, current }: PairReport): Scope {
  return { maker, checker, ...current.scope.canaries };
}

export function CanaryCount({ count, canary, scope }: { count: number; canary: CanaryQuery["canary"]; scope: Scope }) {
  return <CountLink count={count} href={evidenceHref({ ...scope, canary })} />;
}

export function CaughtOf({ caught, bad, scope }: { caught: number; bad: number; scope: Scope }) {
  return (
    <span>
      <CanaryCount count={caught} canary="caught" scope={scope} /> of{" "}
      <CanaryCount count={bad} canary="bad" scope={scope} />
    </span>
  );
}

export function RejectedOf({
  false_rejections,
  good,
  scope,
}: {
  false_rejections: number;
  good: number;
  scope: Scope;
}) {
  return (
    <span>
      <CanaryCount count={false_rejections} canary="false_rejection" scope={scope} /> of{" "}
      <CanaryCount count={good} canary="good" scope={scope} />
    </span>
  );
}
