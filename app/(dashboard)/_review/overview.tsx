import clsx from "clsx";
import { Check, Ellipsis, type LucideIcon, Minus, PenLine, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { CountLink } from "@/app/_components/figures";
import { Stat, Stats } from "@/app/_components/stat";
import { requireViewer } from "@/app/_server/viewer";
import { sumOf } from "@/lib/base/collections";
import { count, counted, dayName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { DayState, WeekState } from "@/lib/services/review/calendar";
import type { Review } from "@/lib/services/review/review";

const WEEKS: Record<WeekState["state"], { label: string; icon: LucideIcon; look: string }> = {
  signed: { label: "signed", icon: Check, look: "border-good-line bg-good-soft text-good" },
  changed: {
    label: "data changed after the sign-off",
    icon: TriangleAlert,
    look: "border-warn-line bg-warn-soft text-warn",
  },
  unsigned: { label: "not signed", icon: PenLine, look: "border-line-strong text-muted" },
  in_progress: { label: "in progress", icon: Ellipsis, look: "border-line-strong text-muted" },
  no_data: { label: "no data", icon: Minus, look: "border-dashed border-line-strong text-faint" },
};

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

const DAYS: Record<DayState, { label: string; look: string }> = {
  data: { label: "data arrived", look: "border-transparent bg-line-strong" },
  none: { label: "no data", look: "hatched border-warn" },
  outside: { label: "not over, or before the first data", look: "border-dashed" },
};

/** The week at a glance, and its place among the others. */
export async function Overview({ review }: { review: Review }) {
  const { config } = await requireViewer();
  const { report, items } = review;
  const { window, pairs } = report;
  const { sound, untested, dormant } = review.rest;
  const open = items.filter(({ state }) => state === "open");
  const critical = items.filter(({ urgency }) => urgency === "critical").length;
  // A panel's verdicts are derived from its seats', which are already counted.
  const logged = pairs.filter(({ checker }) => !Object.hasOwn(config.panels, checker));
  const decided = sumOf(logged, ({ verdicts }) => verdicts.decided);
  const disagreed = sumOf(logged, ({ verdicts }) => verdicts.disagreed);
  return (
    <div className="flex flex-col gap-3">
      <Stats>
        <Stat
          label="Needs you"
          value={count(open.length)}
          tone={open.length === 0 ? undefined : open[0]?.urgency === "critical" ? "bad" : "warn"}
          hint={`${count(items.length)} raised, ${count(critical)} critical`}
        />
        <Stat
          label="Sound pairs"
          value={
            <CountLink count={sound.length} href="#fine">
              of {count(pairs.length - dormant.length)}
            </CountLink>
          }
          hint={[
            untested.length > 0 && `${count(untested.length)} untested`,
            dormant.length > 0 && `${count(dormant.length)} more dormant`,
          ]
            .filter(Boolean)
            .join(", ")}
        />
        <Stat
          label="Verdicts"
          value={<CountLink count={decided} href={evidenceHref({ counted: "decided", ...window })} />}
          hint={
            <CountLink count={disagreed} href={evidenceHref({ counted: "disagreed", ...window })}>
              disagreed
            </CountLink>
          }
        />
        <Days days={review.days} />
      </Stats>
      <Weeks weeks={review.weeks} current={review.week} />
    </div>
  );
}

function Days({ days }: Pick<Review, "days">) {
  const gaps = WEEKDAYS.filter((_, index) => days[index]?.state === "none");
  const strip = (
    <span className="flex h-7 items-center gap-1">
      {days.map(({ day, state }) => {
        const label = `${dayName(day)}: ${DAYS[state].label}`;
        return (
          <span
            key={day}
            role="img"
            aria-label={label}
            title={label}
            className={clsx("h-5 w-3.5 rounded-sm border", DAYS[state].look)}
          />
        );
      })}
    </span>
  );
  const withData = days.filter(({ state }) => state === "data").length;
  return (
    <Stat
      label="Days with data"
      value={strip}
      hint={
        withData === 0
          ? "None"
          : gaps.length > 0
            ? `None on ${gaps.join(", ")}`
            : `${counted(withData, "day")}, no gaps`
      }
    />
  );
}

function Weeks({ weeks, current }: { weeks: WeekState[]; current: string }) {
  if (weeks.length < 2) return null;
  const unsigned = weeks.filter(({ state }) => state === "unsigned").length;
  return (
    <nav aria-label="Weeks" className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <ul className="flex flex-wrap gap-1 max-sm:grid max-sm:w-full max-sm:grid-cols-6">
        {weeks.map(({ week, state }) => {
          const { label, icon: Icon, look } = WEEKS[state];
          return (
            <li key={week}>
              <Link
                href={href("/", { week })}
                prefetch={false}
                title={`${week}: ${label}`}
                aria-label={`${week}: ${label}`}
                aria-current={week === current ? "page" : undefined}
                className={clsx(
                  "flex h-7 items-center justify-center gap-1 rounded-md border text-xs hover:border-ink sm:px-1.5",
                  "aria-[current]:border-ink aria-[current]:font-semibold aria-[current]:ring-1 aria-[current]:ring-ink",
                  look,
                )}
              >
                <Icon aria-hidden className="size-3" />
                {week.slice(5)}
              </Link>
            </li>
          );
        })}
      </ul>
      {unsigned > 0 && (
        <p className="text-muted text-sm">
          {count(unsigned)} of these weeks {unsigned === 1 ? "is" : "are"} not signed
        </p>
      )}
    </nav>
  );
}
