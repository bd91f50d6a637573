import { Rate, Unknown } from "@/app/_components/figures";
import { PairName } from "@/app/_components/pair-name";
import { Table } from "@/app/_components/table";
import { requireViewer } from "@/app/_server/viewer";
import { count, dayName, percent } from "@/lib/base/format";
import { rejectsGoodWarning } from "@/lib/figures/wording/flattered-catch";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairReport } from "@/lib/model/report";
import { canarySettingsOf } from "@/lib/services/canaries/planting/route";
import { canaryStatusOf } from "@/lib/services/canaries/status";
import { ClaimBadge } from "./claim-badge";
import { CaughtOf, RejectedOf, scopeOf } from "./count-link";

interface PairsTableProps {
  pairs: PairReport[];
  hrefOf(pair: PairReport): string;
}

export async function PairsTable({ pairs, hrefOf }: PairsTableProps) {
  const { store, config, now } = await requireViewer();
  const supply = (pair: PairReport) => {
    const { via, per_week, problem, exhausted } = canaryStatusOf(store, config, pair, now);
    if (!via && !canarySettingsOf(config, pair).via) return <span className="text-faint">not set up</span>;
    if (problem || exhausted) return <span className="text-warn">{problem ? "not running" : "library exhausted"}</span>;
    return <span className="text-faint">{`via ${via}, ${per_week > 0 ? `${per_week} a week` : "on demand"}`}</span>;
  };
  return (
    <Table<PairReport>
      label="Canaries by pair"
      rows={pairs}
      rowKey={pairKey}
      columns={[
        {
          header: "Pair",
          cell: (pair) => (
            <>
              <PairName maker={pair.maker} checker={pair.checker} href={hrefOf(pair)} />
              <span className="block text-xs">{supply(pair)}</span>
            </>
          ),
        },
        { header: "Against the claim", wide: true, cell: (pair) => <ClaimBadge pair={pair} /> },
        {
          header: "Claimed",
          numeric: true,
          cell: ({ claims }) => (claims ? percent(claims.catch_rate) : <Unknown>not set</Unknown>),
        },
        {
          header: "Catch rate",
          numeric: true,
          cell: ({ current }) => (
            <>
              <span className="ml-auto block max-w-40 whitespace-normal text-warn text-xs">
                {rejectsGoodWarning(current.canaries)?.title}
              </span>
              <Rate stacked value={current.canaries.catch} missing="not yet" />
              {current.since && <span className="block text-faint text-xs">since {dayName(current.since)}</span>}
            </>
          ),
        },
        {
          header: "Known-bad caught",
          numeric: true,
          cell: (pair) => <CaughtOf {...pair.current.canaries} scope={scopeOf(pair)} />,
        },
        {
          header: "Known-good rejected",
          numeric: true,
          cell: (pair) => <RejectedOf {...pair.current.canaries} scope={scopeOf(pair)} />,
        },
        {
          header: "Maker's errors",
          numeric: true,
          cell: (pair) => (
            <span title={pair.corrected_error_why_not ?? undefined}>
              <Rate stacked value={pair.corrected_error} missing="no estimate" />
            </span>
          ),
        },
        {
          header: "Faults let through",
          numeric: true,
          cell: ({ expected_escapes }) =>
            expected_escapes === null ? <Unknown>no estimate</Unknown> : `about ${count(expected_escapes)}`,
        },
      ]}
    />
  );
}
