import { ChevronLeft, ChevronRight } from "lucide-react";
import { BadAddress } from "@/app/_components/bad-address";
import { ButtonLink } from "@/app/_components/button";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewerOrLabeller } from "@/app/_server/viewer";
import { addDays, dayOf } from "@/lib/base/days";
import { validate } from "@/lib/base/errors";
import { spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { weekOf, windowOfWeek } from "@/lib/base/window";
import { currentReport } from "@/lib/services/review/report";
import { LARGEST_SIZE, type Sample, spotCheckQuery, spotChecks, USUAL_SIZE } from "@/lib/services/spot-checks/sample";
import { isRetracting } from "@/lib/store/queries/retracting";
import { Estimates } from "./estimates";
import { Labelled } from "./labelled";
import { Labeller } from "./labeller";

export const metadata = { title: "Spot checks" };

export default async function SpotChecksPage(props: PageProps) {
  const viewer = await requireViewerOrLabeller();
  const { store, config, now, isOwner } = viewer;
  const isLabeller = viewer.role === "labeller";
  const query = await queryOf(props);
  let sample: Sample;
  try {
    sample = spotChecks(store.db, config, validate(spotCheckQuery, query), now, viewer);
  } catch (error) {
    return <BadAddress title="Spot checks" error={error} reset="/spot-checks" />;
  }
  const { maker, checker } = query;
  const { week, size, drawn, items } = sample;
  const window = windowOfWeek(week);
  const report = isLabeller || isRetracting(store.db) ? undefined : currentReport(store.db, config, window, now);
  const pairs = (report?.pairs ?? []).filter(
    (pair) => pair.maker === (maker ?? pair.maker) && pair.checker === (checker ?? pair.checker),
  );
  const weekHref = (days: number) => href("/spot-checks", { maker, checker, week: weekOf(addDays(window.from, days)) });
  const scope = maker || checker ? `${maker ?? "every maker"} → ${checker ?? "every checker"}` : "all pairs";
  const canGrow = (isOwner || isLabeller) && drawn >= size && size + USUAL_SIZE <= LARGEST_SIZE;
  return (
    <>
      <PageHeader
        title="Spot checks"
        description={
          <>
            Judge a few proposals without seeing the verdict. Your <Term of="label">labels</Term> measure how often the{" "}
            <Term of="maker">maker</Term> errs, and how much of that the <Term of="checker">checker</Term> catches.
          </>
        }
        back={maker || checker ? { href: "/spot-checks", label: "All pairs" } : undefined}
        actions={
          <>
            <ButtonLink href={weekHref(-7)} icon={ChevronLeft} label="Previous week" />
            <span className="font-medium text-sm">{spanName(window)}</span>
            {window.to < dayOf(now, config.timezone) && (
              <ButtonLink href={weekHref(7)} icon={ChevronRight} label="Next week" />
            )}
          </>
        }
      />
      {drawn === 0 ? (
        <EmptyState
          title="Nothing to check in this week"
          command={isLabeller ? undefined : "dissent ingest verdicts.jsonl"}
        >
          {isLabeller
            ? "Try an earlier week."
            : "A sample is drawn from verdicts that name their proposal. Log the content too, to read it here."}
        </EmptyState>
      ) : (
        <Section
          title={`The sample for ${week}`}
          description={`Up to ${size} approvals and ${size} rejections from ${scope}, drawn at random and mixed.`}
          actions={
            canGrow && (
              <ButtonLink href={href("/spot-checks", { maker, checker, week, size: size + USUAL_SIZE })}>
                Draw {2 * USUAL_SIZE} more
              </ButtonLink>
            )
          }
        >
          <Labeller
            key={`${week} ${scope} ${size}`}
            items={items}
            review={isLabeller ? undefined : href("/", { week })}
          />
          <Labelled items={items} viewer={viewer.name} />
        </Section>
      )}
      {report && pairs.length > 0 && (
        <Estimates pairs={pairs} window={report.sample_window} week={week} page={Number(query.page) || 1} />
      )}
    </>
  );
}
