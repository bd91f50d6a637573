import Link from "next/link";
import { AxesLegend } from "@/app/_components/axes-figure";
import { ToneIcon } from "@/app/_components/badge";
import { compareText, sumOf } from "@/lib/base/collections";
import { count, spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { AXES } from "@/lib/model/config/axes";
import type { CheckerGroup } from "@/lib/services/review/checker-rows";
import type { Review } from "@/lib/services/review/review";
import { CheckerTable } from "./checker-table";

/** The review's first screen: which checkers fail, which are unproven, and whether anything else is wrong. */
export function Picture({ review, listsMore }: { review: Review; listsMore: boolean }) {
  const { checkers, week, items } = review;
  if (checkers.length === 0) return null;
  // The table says nothing of gates and sources, so it must not be all that is seen of a week in which they failed.
  const others = items.filter(({ entries, state }) => state === "open" && !entries.some((entry) => entry.state));
  const [worst] = others;

  return (
    <section aria-labelledby="picture" className="-mt-2 flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1">
        <h2 id="picture" className="font-semibold text-lg tracking-tight">
          {headline(checkers)}
        </h2>
        {worst && (
          <Link href={`#item-${worst.id}`} className="flex min-w-0 gap-1.5 text-sm hover:underline">
            <ToneIcon tone={worst.urgency === "critical" ? "bad" : "warn"} className="mt-0.5" />
            <span className="wrap-anywhere">
              Also: {worst.title}
              {others.length > 1 && `, and ${count(others.length - 1)} more`}
            </span>
          </Link>
        )}
      </div>
      <p className="text-muted text-sm">
        The dashed <b className="font-semibold">floor</b> is the least that a working checker must reject: your claimed
        error rate × your claimed catch rate.
      </p>
      <CheckerTable groups={checkers} moreHref={listsMore ? undefined : href("/", { week, checkers: "more" })} />
      <div className="flex flex-col gap-1 text-faint text-xs">
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <AxesLegend />
          <span className="lg:ml-auto">{trendSpan(checkers)}</span>
        </p>
        <p>
          Rates are of the latest days. The six marks are {AXES.join(", ")}.{" "}
          <Link href={href("/pairs", { view: "independence" })} prefetch={false} className="link">
            See the independence map
          </Link>
        </p>
      </div>
    </section>
  );
}

function trendSpan(groups: CheckerGroup[]): string {
  const trends = groups.flatMap(({ rows }) => rows.flatMap(({ trend }) => trend ?? []));
  const [shortest, longest] = [0, -1].map((index) => trends.toSorted((a, b) => compareText(b.from, a.from)).at(index));
  if (!shortest) return "";
  return `Lines cover ${spanName(shortest)}${longest?.from === shortest.from ? "" : ", or more to show an older fall"}`;
}

function headline(groups: CheckerGroup[]): string {
  const total = sumOf(groups, (group) => group.total);
  const [first, second] = groups;
  if (!first) return "";
  if (!second)
    return total === 1
      ? `Your checker is ${first.outlook}`
      : `${total === 2 ? "Both" : `All ${count(total)}`} checkers are ${first.outlook}`;
  const are = (many: number) => (many === 1 ? "is" : "are");
  const unproven = second.outlook === "unproven" ? `, and ${count(second.total)} ${are(second.total)} unproven` : "";
  return `${count(first.total)} of ${count(total)} checkers ${are(first.total)} ${first.outlook}${unproven}`;
}
