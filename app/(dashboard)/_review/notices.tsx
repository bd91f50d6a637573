import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { daysBetween } from "@/lib/base/days";
import { counted, someOf } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { addWeeks } from "@/lib/services/review/calendar";
import { hasChanged, type Review } from "@/lib/services/review/review";

/** Until Thursday, the week to review is probably the one before. */
const YOUNG_DAYS = 3;

/** What the reader must know before trusting anything below. */
export function Notices({ review }: { review: Review }) {
  const { today, report, differences, signOffs, week, weeks, sourceProblems } = review;
  const changed = weeks.flatMap((other) => (other.state === "changed" && other.week !== week ? other.week : []));
  const lastWeek = weeks.find((other) => other.week === addWeeks(week, -1));
  const isYoung = daysBetween(report.window.from, today) < YOUNG_DAYS;
  return (
    <div className="-mb-3 flex flex-col gap-2 empty:hidden">
      {review.alerts.length > 0 && !review.isLatest && (
        <Callout
          tone={review.alerts.some(({ facts }) => facts.severity === "critical") ? "bad" : "warn"}
          title={`Open now: ${someOf(review.alerts.map(({ facts }) => facts.title))}`}
          actions={<ButtonLink href="/alerts">See alerts</ButtonLink>}
        />
      )}
      {review.loading && <Callout tone="unknown">A file is still loading, so these figures are not final.</Callout>}
      {review.refusedRows > 0 && (
        <Callout tone="warn" actions={<ButtonLink href="/sources">See why</ButtonLink>}>
          {counted(review.refusedRows, "row")} could not be loaded. No figure counts what was refused.
        </Callout>
      )}
      {sourceProblems[0] && (
        <Callout
          tone="warn"
          title={`Not being read in full: ${someOf(sourceProblems.map(({ source }) => source))}`}
          actions={<ButtonLink href="/sources">See why</ButtonLink>}
        >
          <span className="wrap-anywhere">{sourceProblems[0].problems[0]}</span>
        </Callout>
      )}
      {changed[0] && (
        <Callout
          tone="warn"
          title={`Data changed after the sign-off of ${someOf(changed)}`}
          actions={<ButtonLink href={href("/", { week: changed[0] })}>Review {changed[0]}</ButtonLink>}
        >
          Events of those days were stored or retracted since, so what was signed may no longer hold.
        </Callout>
      )}
      {report.retracted > 0 && (
        <Callout
          tone="neutral"
          actions={<ButtonLink href={evidenceHref({ retracted: "only", ...report.window })}>See them</ButtonLink>}
        >
          Retracted, and so in no figure or finding: {counted(report.retracted, "event")} of this week.
        </Callout>
      )}
      {isYoung && lastWeek?.state === "unsigned" && (
        <Callout
          tone="info"
          title="This week has only begun, and last week is not signed"
          actions={<ButtonLink href={href("/", { week: lastWeek.week })}>Review last week</ButtonLink>}
        >
          Its counts will grow as more verdicts arrive.
        </Callout>
      )}
      {differences.length > 0 ? (
        <Callout
          tone="warn"
          title={`${counted(differences.length, "figure has", "figures have")} changed since this week was signed`}
          actions={<ButtonLink href="#sign-off">See what changed</ButtonLink>}
        />
      ) : (
        signOffs.length > 0 && (
          <Callout tone="neutral">
            This week is signed off, and still reads as it was signed.
            {hasChanged(review) &&
              " Its data has changed since, but no signed figure has. Sign it again to clear the mark."}
          </Callout>
        )
      )}
    </div>
  );
}
