import { CountLink } from "@/app/_components/figures";
import type { Window } from "@/lib/base/window";
import type { CanaryQuery } from "@/lib/figures/canaries/evidence";
import type { PairName } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";

/** Which canaries are being counted. */
export type Scope = PairName & Window & { category?: string };

export function scopeOf({ maker, checker }: PairName, { from, to }: Window): Scope {
  return { maker, checker, from, to };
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
