import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { counted, dayName } from "@/lib/format";
import type { Review } from "@/lib/review/review";
import { daysBetween } from "@/lib/time/days";

/** A weekend without data is no news. */
const QUIET_DAYS = 3;

/** What the reader must know before trusting anything below. */
export function Notices({ review }: { review: Review }) {
  const { lastData, today, report, differences, signOffs } = review;
  const age = lastData ? daysBetween(lastData, today) : 0;
  return (
    <div className="-mb-3 flex flex-col gap-2 empty:hidden">
      {lastData && age > QUIET_DAYS && lastData <= report.window.to && (
        <Callout
          tone="warn"
          title={`The latest data is from ${dayName(lastData)}, ${counted(age, "day")} ago`}
          actions={<ButtonLink href="/sources">Check sources</ButtonLink>}
        >
          Nothing on this page says how your checks are doing now.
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
          <Callout tone="neutral">This week is signed off, and still reads as it was signed.</Callout>
        )
      )}
    </div>
  );
}
