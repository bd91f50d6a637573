import clsx from "clsx";
import { Check, Ellipsis, type LucideIcon, Minus, PenLine, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { count } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { WeekState } from "@/lib/services/review/calendar";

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

/** The weeks around the one on show, and which of them were signed. */
export function Weeks({ weeks, current }: { weeks: WeekState[]; current: string }) {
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
