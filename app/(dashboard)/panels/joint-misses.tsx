import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { PairState } from "@/app/_components/pair-state";
import { Stat, Stats } from "@/app/_components/stat";
import { Table } from "@/app/_components/table";
import { percent } from "@/lib/base/format";
import type { Window } from "@/lib/base/window";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import type { PanelReport } from "@/lib/model/report";

/** Under this many known faults, the figures move a great deal with the next one. */
const FEW_FAULTS = 20;

/** What every seat missed, against what independence predicts, and what each seat adds. */
export function JointMisses({ panel, window }: { panel: PanelReport; window: Window }) {
  const { id, source, bad, missed_by_all, missed_by_all_share, weighted, expected, effective_checkers, seats } = panel;
  const link = (count: number, filter: EvidenceFilter) => (
    <CountLink count={count} href={evidenceHref({ panel: id, ...filter, ...window })} />
  );
  const faults = source === "labels" ? "Proposals labelled bad" : "Known-bad canaries";
  const idle = seats.filter(({ caught_alone }) => caught_alone === 0).length;
  return (
    <>
      <Stats>
        <Stat
          label={faults}
          value={link(bad, { joint: "bad" })}
          hint={`that all ${seats.length} decided${bad < FEW_FAULTS ? ": too few to rely on" : ""}`}
        />
        <Stat
          label="Missed by all"
          value={link(missed_by_all, { joint: "missed_by_all" })}
          hint={`${percent(missed_by_all_share ?? 0)} of ${weighted ? "all faults, with the labels weighted" : "them"}`}
        />
        <Stat
          label="If they were independent"
          value={expected > 0 && expected < 0.05 ? "under 0.1" : expected.toFixed(1)}
          hint="would be missed by all"
        />
        <Stat
          label="Effective checkers"
          value={
            effective_checkers === null ? (
              <Unknown>no estimate</Unknown>
            ) : (
              `${effective_checkers.toFixed(1)} of ${seats.length}`
            )
          }
          hint={
            effective_checkers === null
              ? `${missed_by_all === 0 ? "No" : "Every"} fault got past all of them`
              : "as good as this many independent ones"
          }
        />
      </Stats>
      <Table
        compact
        label={`${faults}, by checker`}
        rows={seats.toSorted((a, b) => b.caught_alone - a.caught_alone || a.missed - b.missed)}
        rowKey={({ checker }) => checker}
        columns={[
          { header: "Checker", cell: ({ checker }) => <bdi className="wrap-anywhere">{checker}</bdi> },
          { header: "State", cell: ({ state }) => <PairState state={state} /> },
          {
            header: "Catch rate",
            numeric: true,
            cell: (seat) => <Rate stacked value={seat.catch} missing="too few" />,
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
