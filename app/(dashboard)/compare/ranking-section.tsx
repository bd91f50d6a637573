import Link from "next/link";
import { Disclosure } from "@/app/_components/disclosure";
import { Paged } from "@/app/_components/paged";
import { PairState } from "@/app/_components/pair-state";
import { Card, Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { counted, dayName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { measuredName, rankNote } from "@/lib/figures/compare/sentences";
import { STATES, type State } from "@/lib/model/catalogue/states";
import type { ComparedChecker, Comparison } from "@/lib/model/comparison";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import { RatesPlot } from "./rates-plot";
import { scopeOf, scoreColumns, undecidedColumns, WeightedNote } from "./score-columns";

export function wasGiven(row: ComparedChecker): boolean {
  return row.bad + row.good + row.undecided_bad + row.undecided_good > 0;
}

export function RankingSection({ comparison, page }: { comparison: Comparison; page: number }) {
  const { checkers, summary, source, window } = comparison;
  const [measured, unmeasured] = [checkers.filter(wasGiven), checkers.filter((row) => !wasGiven(row))];
  const points = checkers.flatMap((row) => {
    const { catch: caught, false_rejection: rejected } = row.at_worst ?? row;
    return row.rank && typeof caught?.rate === "number" && rejected
      ? { checker: measuredName(row), rank: row.rank, caught: { ...caught, rate: caught.rate }, rejected }
      : [];
  });
  const haveOtherMakers = new Set(checkers.map(({ makers }) => makers.join("\n"))).size > 1;
  const name: Column<ComparedChecker> = {
    header: "Checker",
    cell: (row) => <Name row={row} window={window} withMakers={haveOtherMakers} />,
  };
  const state: Column<ComparedChecker> = {
    header: "State",
    cell: ({ checker, state }) => (
      <>
        <PairState state={state} />
        {isFailing(state) && checker !== comparison.replacement?.checker && (
          <Link
            href={href("/compare", { checker, maker: comparison.maker ?? undefined, ...window })}
            prefetch={false}
            className="link mt-0.5 block text-xs"
          >
            What to use instead
          </Link>
        )}
      </>
    ),
  };
  const read = (row: ComparedChecker): [ComparedChecker, EvidenceFilter] => [
    row,
    { ...scopeOf(comparison), checker: row.checker },
  ];
  const scores = [...scoreColumns(read, true), ...undecidedColumns(measured, read)];
  return (
    <Section
      title="Which checker is best?"
      description={
        measured.length > 0 &&
        "Ranked by balanced accuracy: the mean of the bad work caught and the good work passed. Chance scores 50%."
      }
    >
      <p className="wrap-anywhere max-w-3xl">{summary}</p>
      <Paged rows={measured.length > 0 ? measured : unmeasured} page={page}>
        {(rows) => (
          <Table
            label="Checkers"
            rows={rows}
            rowKey={({ checker }) => checker}
            columns={measured.length > 0 ? [name, ...scores, state] : [name, state]}
          />
        )}
      </Paged>
      {checkers.some(({ weighted }) => weighted) && <WeightedNote />}
      {measured.length > 0 && unmeasured.length > 0 && (
        <Disclosure summary={`${counted(unmeasured.length, "more checker")} with no ${source}`}>
          <Table
            label={`Checkers with no ${source}`}
            rows={unmeasured}
            rowKey={({ checker }) => checker}
            columns={[name, state]}
          />
        </Disclosure>
      )}
      {points.length < checkers.length && (
        <p className="text-muted text-sm">
          To rank {points.length > 0 ? "the rest" : "them"}, label proposals in{" "}
          <Link href="/spot-checks" prefetch={false} className="link">
            spot checks
          </Link>{" "}
          or send{" "}
          <Link href="/canaries" prefetch={false} className="link">
            canaries
          </Link>
          .
        </p>
      )}
      {points.length > 0 && (
        <Card
          title="Catch against false rejections"
          description="Up and to the left is better. Each point bears its rank, and shows the rates that earned it."
        >
          <RatesPlot points={points} />
        </Card>
      )}
    </Section>
  );
}

function isFailing(state: State): boolean {
  return STATES[state].severity === "critical" || STATES[state].severity === "serious";
}

function Name({
  row,
  window,
  withMakers,
}: {
  row: ComparedChecker;
  withMakers: boolean;
  window: Comparison["window"];
}) {
  const { checker, rank, next, since, makers, why_not } = row;
  const notes = [
    withMakers && makers.length > 1 && `Over ${counted(makers.length, "maker")}.`,
    since && !why_not && `Since ${dayName(since)}.`,
    next?.told_apart === false && "Too close to the next to call.",
    rankNote(row),
  ];
  return (
    <div className="flex gap-2">
      {rank && <span className="min-w-5 shrink-0 text-muted tabular-nums">{rank}.</span>}
      <div className="min-w-0">
        <Link
          href={href("/pairs", { checker, ...window })}
          prefetch={false}
          className="wrap-anywhere font-medium underline-offset-[3px] hover:underline"
        >
          <bdi>{measuredName(row)}</bdi>
        </Link>
        <span className="wrap-anywhere block text-faint text-xs">{notes.filter(Boolean).join(" ")}</span>
      </div>
    </div>
  );
}
