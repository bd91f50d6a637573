import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { BadAddress } from "@/app/_components/bad-address";
import { ButtonLink } from "@/app/_components/button";
import { CountLink } from "@/app/_components/figures";
import { PageHeader } from "@/app/_components/section";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { sumOf } from "@/lib/base/collections";
import { dayOf } from "@/lib/base/days";
import { spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { weekOf } from "@/lib/base/window";
import { isUndatedBenchmark } from "@/lib/figures/pairs/undated";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { addWeeks } from "@/lib/services/review/calendar";
import { buildReview, latestWeek, type Review } from "@/lib/services/review/review";
import { type Sample, spotChecks } from "@/lib/services/spot-checks/sample";
import { shortfallLines, shortfalls } from "@/lib/store/imports/shortfalls";
import { Changes } from "./_review/changes";
import { FirstRun } from "./_review/first-run";
import { Items } from "./_review/items";
import { LogTests } from "./_review/log-tests";
import { Notices } from "./_review/notices";
import { Picture } from "./_review/picture";
import { SignOff } from "./_review/sign-off";
import { SpotChecks } from "./_review/spot-checks";
import { StandingUses } from "./_review/standing";

export const metadata: Metadata = { title: "Review" };

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

export default async function ReviewPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const query = await queryOf(props);
  // Only the review says that rows are missing, so it is not passed over while any are.
  const isWhole = () => shortfallLines(shortfalls(store.db, config, now)).length === 0;
  if (Object.keys(query).length === 0 && isUndatedBenchmark(store.db) && isWhole()) redirect("/compare");
  const asked = query.week === "latest" ? undefined : query.week;
  const listsMore = query.checkers === "more";
  let review: Review;
  let sample: Sample;
  try {
    // A week's first draw is a write, which would end the reuse of a review that was built before it.
    const week = asked ?? latestWeek(store.db, config.timezone, dayOf(now, config.timezone));
    sample = spotChecks(store.db, config, { week }, now);
    review = buildReview(store.db, config, week, now, listsMore);
  } catch (error) {
    return <BadAddress title="Weekly review" error={error} reset="/" />;
  }
  const { week, report, items, lastData, today, weeks } = review;
  const toShow = items.length + review.signOffs.length + review.refusedRows + review.sourceProblems.length;
  if (lastData === null && toShow === 0) return <FirstRun />;
  const gaps = WEEKDAYS.filter((_, index) => review.days[index]?.state === "none");
  // A panel's verdicts are derived from its members', which are already counted.
  const logged = report.pairs.filter(({ checker }) => !Object.hasOwn(config.panels, checker));
  const decided = sumOf(logged, ({ verdicts }) => verdicts.decided);

  return (
    <>
      <PageHeader
        title="Weekly review"
        description={
          <>
            {week} · {spanName(report.window)} · {report.timezone}
            {decided > 0 && (
              <>
                {" · "}
                <CountLink count={decided} href={evidenceHref({ counted: "decided", ...report.window })}>
                  {decided === 1 ? "verdict" : "verdicts"}
                </CountLink>
              </>
            )}
            {gaps.length > 0 && (
              <span className="text-warn"> · no data on {gaps.length === 7 ? "any day" : gaps.join(", ")}</span>
            )}
          </>
        }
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
      <Picture review={review} listsMore={listsMore} />
      <Items review={review} />
      <Changes changes={review.changes} />
      <StandingUses review={review} />
      <SpotChecks sample={sample} />
      <SignOff review={review} />
      <LogTests rest={review.rest} />
    </>
  );
}
