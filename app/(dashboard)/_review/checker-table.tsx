import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { AxesFigure } from "@/app/_components/axes-figure";
import { PairState } from "@/app/_components/pair-state";
import { Term } from "@/app/_components/term";
import { groupBy } from "@/lib/base/collections";
import type { Day } from "@/lib/base/days";
import { daysBetween } from "@/lib/base/days";
import { count, dayName, percent, percentRange, someOf } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { REJECTS_TOO_LITTLE, STATES } from "@/lib/model/catalogue/states";
import type { CheckerGroup, CheckerRow, Outlook } from "@/lib/services/review/checker-rows";
import { CatchBar, TrendLine } from "./small-charts";

const OUTLOOK_WORDS: Record<Outlook, { title: string; meaning: string }> = {
  failing: { title: "Failing", meaning: "fix the top one first" },
  unproven: { title: "Unproven", meaning: "nothing yet shows that they work" },
  sound: { title: "Sound", meaning: "measured to catch about what you claim, or more" },
};

/** A row for each checker, worst first. On a narrow screen each row folds onto two lines of a grid. */
export function CheckerTable({ groups, moreHref }: { groups: CheckerGroup[]; moreHref?: string }) {
  return (
    <div className="card overflow-hidden">
      <table className="checker-table">
        <caption className="sr-only">Checkers, worst first</caption>
        <thead>
          <tr>
            <th scope="col" className="w-[17%]">
              <Term of="checker" /> and <Term of="maker">maker</Term>
            </th>
            <th scope="col" className="w-44 xl:w-66">
              State
            </th>
            <th scope="col" className="w-[24%]">
              <Term of="disagreement" /> against the <Term of="floor">floor</Term>
            </th>
            <th scope="col">
              <Term of="catch_rate">Catch rate (recall)</Term>
            </th>
            <th scope="col" className="w-32">
              <Term of="independence" />
            </th>
          </tr>
        </thead>
        {groups.map((group) => (
          <tbody key={group.outlook}>
            <tr data-heading>
              <th scope="rowgroup" colSpan={5}>
                <span className="font-semibold text-ink">
                  {OUTLOOK_WORDS[group.outlook].title}: {count(group.total)}
                </span>{" "}
                · {OUTLOOK_WORDS[group.outlook].meaning}
              </th>
            </tr>
            {group.rows.map((row) => (
              <Row key={row.checker} row={row} />
            ))}
            {group.total > group.rows.length && <Unlisted group={group} moreHref={moreHref} />}
          </tbody>
        ))}
      </table>
    </div>
  );
}

function Row({ row }: { row: CheckerRow }) {
  const { checker, state, since, found, disagreement, floor, trend, measured, claimedCatch, findings, member } = row;
  const day = since ?? found;
  const flag = member
    ? `through ${member}`
    : findings.length > 0 && `but: ${findings.map(titleOf).join(", ").toLowerCase()}`;
  return (
    <tr>
      <th scope="row">
        <Link
          href={row.href}
          prefetch={false}
          title={checker}
          className="block truncate font-semibold text-ink text-sm/4.5 hover:underline"
        >
          <bdi>{checker}</bdi>
        </Link>
        <span className="block truncate" title={someOf(row.makers)}>
          {makersText(row)}
        </span>
      </th>
      <td>
        <span className="flex flex-wrap items-center gap-x-2">
          <PairState state={state} />
          {day && (
            <span title={dayName(day)}>
              {since ? "since" : "found"} {shortDay(day, trend?.to ?? day)}
            </span>
          )}
          {flag && (
            <span title={flag} className="truncate text-warn">
              {flag}
            </span>
          )}
        </span>
      </td>
      <td>
        <Figure
          picture={trend && <TrendLine trend={trend} isLow={REJECTS_TOO_LITTLE.includes(state)} />}
          value={disagreement === null ? undefined : `rejects ${percent(disagreement)}`}
          missing="no verdicts"
          against={floor === null ? "no floor" : `floor ${percent(floor)}`}
        />
      </td>
      <td>
        <Figure
          picture={<CatchBar measured={catchText(row) ? measured : undefined} claimedCatch={claimedCatch} />}
          value={catchText(row)}
          missing={measured ? "too few tests" : "not measured"}
          against={claimedCatch === null ? "no claim" : `claimed ${percent(claimedCatch)}`}
        />
      </td>
      <td>
        <AxesFigure of={row.axes} />
      </td>
    </tr>
  );
}

/** Without its year where that is plain. */
function shortDay(day: Day, today: Day): string {
  return daysBetween(day, today) < 300 ? dayName(day).slice(0, -5) : dayName(day);
}

/** One lucky canary must not read as a catch rate of 100%. */
const WIDEST_INTERVAL = 0.6;

function catchText({ measured, makers }: CheckerRow): string | undefined {
  if (!measured || measured.estimate.high - measured.estimate.low > WIDEST_INTERVAL) return undefined;
  const { rate } = measured.estimate;
  return rate === null
    ? percentRange(measured.estimate)
    : `${makers.length > 1 ? "as low as" : "catches"} ${percent(rate)}`;
}

function makersText({ makers, allMakers }: CheckerRow): ReactNode {
  if (makers.length > 1)
    return `${makers.length < allMakers ? `${count(makers.length)} of ` : "all "}${count(allMakers)} makers`;
  return (
    <>
      {allMakers > 1 && `1 of ${count(allMakers)}: `}
      <bdi>{makers[0]}</bdi>
    </>
  );
}

function Figure(props: { picture: ReactNode; value?: string; missing: string; against: string }) {
  return (
    <span className="flex flex-wrap items-center gap-x-2.5">
      <span className="flex h-7 min-w-0 flex-1 basis-12 items-center max-sm:basis-full">{props.picture}</span>
      <span className="w-22 shrink-0 whitespace-nowrap">
        <span className={clsx("block", props.value ? "font-medium text-ink" : "italic")}>
          {props.value ?? props.missing}
        </span>
        {props.against}
      </span>
    </span>
  );
}

function Unlisted({ group: { states, total, rows }, moreHref }: { group: CheckerGroup; moreHref?: string }) {
  const listed = groupBy(rows, ({ state }) => state);
  const rest = states.flatMap(({ state, count: all }) => {
    const left = all - (listed.get(state)?.length ?? 0);
    return left > 0 ? `${count(left)} ${STATES[state].title.toLowerCase()}` : [];
  });
  return (
    <tr data-more>
      <td colSpan={5}>
        <Link
          href={moreHref ?? href("/pairs", { show: states.at(-1)?.state })}
          scroll={!moreHref}
          prefetch={false}
          className="link font-medium text-ink"
        >
          {count(total - rows.length)} more
        </Link>
        : {rest.join(", ")}
      </td>
    </tr>
  );
}
