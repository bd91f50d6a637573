import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { PairState } from "@/app/_components/pair-state";
import { Stat, Stats } from "@/app/_components/stat";
import { Table } from "@/app/_components/table";
import { Term } from "@/app/_components/term";
import { percent } from "@/lib/base/format";
import type { Window } from "@/lib/base/window";
import type { PanelCost } from "@/lib/figures/compare/panel-costs";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import type { PanelReport } from "@/lib/model/report";

/** Under this many known faults, the figures move a great deal with the next one. */
const FEW_FAULTS = 20;

interface JointProps {
  panel: PanelReport;
  cost: PanelCost | undefined;
  window: Window;
}

/** What the members catch and reject together, what all of them missed against what independence predicts, and each member's part. */
export function JointMisses({ panel, cost, window }: JointProps) {
  const { id, source, bad, missed_by_all, missed_by_all_share, weighted, expected, effective_checkers, seats } = panel;
  const link = (count: number, filter: EvidenceFilter) => (
    <CountLink count={count} href={evidenceHref({ panel: id, ...filter, ...window })} />
  );
  const faults = source === "labels" ? "Proposals labelled bad" : "Known-bad canaries";
  const idle = seats.filter(({ caught_alone }) => caught_alone === 0).length;
  return (
    <>
      {cost && <p className="wrap-anywhere max-w-3xl">{cost.summary}</p>}
      <Stats>
        <Stat
          label={faults}
          value={link(bad, { joint: "bad" })}
          hint={`that all ${seats.length} decided${bad < FEW_FAULTS ? ": too few to rely on" : ""}`}
        />
        <Stat
          label="Missed by all"
          value={link(missed_by_all, { joint: "missed_by_all" })}
          hint={`${percent(missed_by_all_share ?? 0)} of ${weighted ? "all faults, with the labels weighted" : "them"}. Independent checkers would miss ${expected > 0 && expected < 0.05 ? "under 0.1" : expected.toFixed(1)}.`}
        />
        <Stat
          label="Good work rejected by any"
          value={
            cost?.good ? link(cost.rejected_by_any, { joint: "rejected_by_any" }) : <Unknown>not measured</Unknown>
          }
          hint={
            cost?.good ? (
              <>of {link(cost.good, { joint: "good" })} that all decided</>
            ) : (
              "They share no work known to be good"
            )
          }
        />
        <Stat
          label={effective_checkers === null ? "Worth in independent checkers" : "Worth about"}
          value={effective_checkers === null ? <Unknown>no estimate</Unknown> : effective_checkers.toFixed(1)}
          hint={
            effective_checkers === null
              ? `${missed_by_all === 0 ? "No" : "Every"} fault got past all of them`
              : `independent checkers, of its ${seats.length}. This counts misses only, so rejecting at random raises it too.`
          }
        />
      </Stats>
      <Table
        label={`${faults}, by checker`}
        rows={seats.toSorted((a, b) => (b.balanced_accuracy ?? -1) - (a.balanced_accuracy ?? -1))}
        rowKey={({ checker }) => checker}
        columns={[
          { header: "Checker", cell: ({ checker }) => <bdi className="wrap-anywhere">{checker}</bdi> },
          { header: "State", cell: ({ state }) => <PairState state={state} /> },
          {
            header: "Catch rate",
            control: <Term of="catch_rate" />,
            numeric: true,
            cell: (seat) => <Rate stacked value={seat.catch} missing="too few" />,
          },
          {
            header: "False rejections",
            control: <Term of="false_rejections" />,
            numeric: true,
            cell: (seat) => <Rate stacked value={seat.false_rejection} missing="too few" />,
          },
          {
            header: "Balanced accuracy",
            numeric: true,
            cell: ({ balanced_accuracy }) => (balanced_accuracy === null ? <Unknown /> : percent(balanced_accuracy)),
          },
          {
            header: "Missed",
            numeric: true,
            cell: ({ checker, missed }) => link(missed, { joint: "missed", checker }),
          },
          {
            header: "Caught alone",
            numeric: true,
            cell: ({ checker, caught_alone }) => link(caught_alone, { joint: "caught_alone", checker }),
          },
        ]}
      />
      {idle > 0 && bad >= FEW_FAULTS && (
        <p className="text-muted text-sm">
          {idle} of the {seats.length} caught no fault that the others all missed.
        </p>
      )}
    </>
  );
}
