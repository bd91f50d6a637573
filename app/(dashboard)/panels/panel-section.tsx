import Link from "next/link";
import { Callout } from "@/app/_components/callout";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { PairName } from "@/app/_components/pair-name";
import { PairState, severityTone } from "@/app/_components/pair-state";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { counted, percent } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import { CAPS } from "@/lib/figures/independence/caps";
import type { AbsentSeats } from "@/lib/figures/panels/absent-seats";
import { concernOf } from "@/lib/figures/report/concern";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport, PanelReport, Report } from "@/lib/model/report";
import { JointMisses } from "./joint-misses";

const NAMED_IN_TITLE = 4;

interface PanelProps {
  measures: PanelReport[];
  report: Report;
  absent: AbsentSeats[];
}

/** One set of checkers: its own verdicts if it is declared, then its joint misses by each source. */
export function PanelSection({ measures, report, absent }: PanelProps) {
  const [first] = measures;
  if (!first) return null;
  const { name, needs, seats } = first;
  const names = seats.map(({ checker }) => checker).join(", ");
  const findings = report.findings.filter(({ checker, kind }) => checker === name && kind in CAPS);
  return (
    <Section
      title={name ?? (seats.length <= NAMED_IN_TITLE ? names : counted(seats.length, "checker"))}
      description={
        needs === null
          ? "Found in the logs: these checkers judge the same work."
          : `Passes a proposal on ${needs} of ${seats.length} votes: ${names}.`
      }
    >
      {findings.map(({ kind, subject, severity, summary, next, count, evidence }) => (
        <Callout key={`${kind} ${subject}`} tone={severityTone(severity)} title={summary}>
          {next}{" "}
          <CountLink count={count} href={evidenceHref(evidence)}>
            {count === 1 ? "event" : "events"}
          </CountLink>
        </Callout>
      ))}
      {absent.map(({ maker, seats }) => (
        <Callout key={maker} tone="warn" title={`No vote from ${seats.join(", ")} on ${maker}'s work in this window`}>
          Check that the config spells each seat as the logs do, and that its log arrives.
        </Callout>
      ))}
      {name !== null && <OwnVerdicts name={name} report={report} />}
      {first.bad > 0 ? (
        measures.map((panel) => <JointMisses key={panel.id} panel={panel} window={report.sample_window} />)
      ) : (
        <Callout tone="unknown" title="Joint misses are not measured">
          No known fault has been judged by every seat. Send the panel{" "}
          <Link href="/canaries" className="link">
            canaries
          </Link>
          , or label proposals in{" "}
          <Link href="/spot-checks" className="link">
            spot checks
          </Link>
          .
        </Callout>
      )}
    </Section>
  );
}

function OwnVerdicts({ name, report: { pairs, window } }: { name: string; report: Report }) {
  const column = (header: string, counted: keyof PairReport["verdicts"]) => ({
    header,
    numeric: true,
    cell: ({ maker, checker, verdicts }: PairReport) => (
      <CountLink count={verdicts[counted]} href={evidenceHref({ maker, checker, counted, ...window })} />
    ),
  });
  return (
    <Table
      label={`Verdicts of ${name}`}
      rows={pairs.filter(({ checker }) => checker === name)}
      rowKey={({ maker }) => maker}
      empty="No seat has voted yet. Their verdicts must name the proposal."
      columns={[
        {
          header: "As one checker",
          cell: (pair) => <PairName maker={pair.maker} checker={name} href={pairHref(pair, { ...window })} />,
        },
        { header: "Status", cell: (pair) => <PairState state={concernOf(pair, window.to)} /> },
        column("Decided", "decided"),
        column("Turned down", "disagreed"),
        column("Too few votes", "undecided"),
        { header: "Disagreement", numeric: true, cell: ({ disagreement }) => <Rate value={disagreement} /> },
        {
          header: "Floor",
          numeric: true,
          cell: ({ floor }) => (floor === null ? <Unknown>no claims</Unknown> : percent(floor)),
        },
      ]}
    />
  );
}
