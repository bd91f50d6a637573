import { CountLink } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { sumOf } from "@/lib/base/collections";
import { counted } from "@/lib/base/format";
import { standingHref } from "@/lib/model/evidence-filter";
import type { Review } from "@/lib/services/review/review";

export function StandingUses({ review: { standing, report } }: { review: Review }) {
  if (standing.length === 0) return null;
  const total = counted(
    sumOf(standing, ({ count }) => count),
    "message",
  );
  return (
    <Section title="Standing approvals" description={`The gate allowed ${total} this week that you did not read.`}>
      <ul className="card divide-y">
        {standing.map(({ rule, count }) => (
          <li key={rule} className="flex justify-between gap-4 px-4 py-2.5">
            <bdi className="wrap-anywhere font-medium">{rule}</bdi>
            <CountLink count={count} href={standingHref(rule, report.window)} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
