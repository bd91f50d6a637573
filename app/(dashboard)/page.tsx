import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import type { Metadata } from "next";
import { BadAddress } from "@/app/_components/bad-address";
import { ButtonLink } from "@/app/_components/button";
import { PageHeader } from "@/app/_components/section";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { dayOf } from "@/lib/base/days";
import { spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { weekOf } from "@/lib/base/window";
import { addWeeks } from "@/lib/services/review/calendar";
import { buildReview, latestWeek, type Review } from "@/lib/services/review/review";
import { type Sample, spotChecks } from "@/lib/services/spot-checks/sample";
import { Changes } from "./_review/changes";
import { FirstRun } from "./_review/first-run";
import { Items } from "./_review/items";
import { Notices } from "./_review/notices";
import { Overview } from "./_review/overview";
import { TheRest } from "./_review/rest";
import { SignOff } from "./_review/sign-off";
import { SpotChecks } from "./_review/spot-checks";
import { StandingUses } from "./_review/standing";

export const metadata: Metadata = { title: "Review" };

export default async function ReviewPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const { week: asked } = await queryOf(props);
  let review: Review;
  let sample: Sample;
  try {
    // A week's first draw is a write, which would end the reuse of a review that was built before it.
    const week = asked ?? latestWeek(store.db, config.timezone, dayOf(now, config.timezone));
    sample = spotChecks(store.db, config, { week }, now);
    review = buildReview(store.db, config, week, now);
  } catch (error) {
    return <BadAddress title="Weekly review" error={error} reset="/" />;
  }
  const { week, report, items, lastData, today, weeks } = review;
  const toShow = items.length + review.signOffs.length + review.refusedRows + review.sourceProblems.length;
  if (lastData === null && toShow === 0) return <FirstRun />;

  return (
    <>
      <PageHeader
        title="Weekly review"
        description={`${week} · ${spanName(report.window)} · ${report.timezone}`}
        actions={
          <>
            {weeks.some((other) => other.week < week) && (
              <ButtonLink href={href("/", { week: addWeeks(week, -1) })} icon={ChevronLeft}>
                Earlier
              </ButtonLink>
            )}
            {week < weekOf(today) && (
              <ButtonLink href={href("/", { week: addWeeks(week, 1) })}>
                Later <ChevronRight aria-hidden />
              </ButtonLink>
            )}
            <ButtonLink download href={href("/api/v1/review/markdown", { week })} icon={Download}>
              Markdown
            </ButtonLink>
          </>
        }
      />
      <Notices review={review} />
      <Overview review={review} />
      <Items review={review} />
      <Changes changes={review.changes} />
      <StandingUses review={review} />
      <SpotChecks sample={sample} />
      <TheRest review={review} />
      <SignOff review={review} />
    </>
  );
}
