import Link from "next/link";
import { Callout } from "@/app/_components/callout";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { PairName } from "@/app/_components/pair-name";
import { PairState, severityTone, stateTone } from "@/app/_components/pair-state";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { Term } from "@/app/_components/term";
import { counted, percent } from "@/lib/base/format";
import { pairHref } from "@/lib/base/links";
import type { PanelCost } from "@/lib/figures/compare/panel-costs";
import { CAPS } from "@/lib/figures/independence/caps";
import { STATES, severityOf } from "@/lib/model/catalogue/states";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport, PanelReport, Report } from "@/lib/model/report";
import { JointMisses } from "./joint-misses";

const NAMED_IN_TITLE = 4;

interface PanelProps {
  measures: PanelReport[];
  costs: Map<string, PanelCost>;
  report: Report;
}

/** One set of checkers: its own verdicts if it is declared, then its joint misses by each source. */
export function PanelSection({ measures, costs, report }: PanelProps) {
  const [first] = measures;
  if (!first) return null;
  const { name, needs, seats, state } = first;
  const names = seats.map(({ checker }) => checker).join(", ");
  const findings = report.findings.filter(({ checker, kind }) => checker === name && kind in CAPS);
  const failing = seats.filter((seat) => severityOf(seat.state));
  return (
    <Section
      title={name ?? (seats.length <= NAMED_IN_TITLE ? names : counted(seats.length, "checker"))}
      actions={<PairState state={state} />}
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
      {failing.length > 0 && (
        <Callout
          tone={stateTone(state)}
          title={
            failing.length > NAMED_IN_TITLE
              ? `${failing.length} of its ${seats.length} members need attention`
              : failing.map((seat) => `${seat.checker} ${STATES[seat.state].one}`).join(", and ")
          }
        >
          A panel is no better than its worst member.
          {name !== null &&
            failing.some((seat) => seat.state === "silent") &&
            " Check that the config spells each member as the logs do, and that its log arrives."}
        </Callout>
      )}
      {name !== null && <OwnVerdicts name={name} report={report} />}
      {first.bad > 0 ? (
        measures.map((panel) => (
          <JointMisses key={panel.id} panel={panel} cost={costs.get(panel.id)} window={report.sample_window} />
        ))
      ) : (
        <Callout tone="unknown" title="What they miss together is not measured">
          No known fault has been judged by every member. Send the panel{" "}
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
    cell: ({ maker, checker, current }: PairReport) => (
      <CountLink
        count={current.verdicts[counted]}
        href={evidenceHref({ maker, checker, counted, ...current.scope.verdicts })}
      />
    ),
  });
  return (
    <Table
      label={`Verdicts of ${name}`}
      rows={pairs.filter(({ checker }) => checker === name)}
      rowKey={({ maker }) => maker}
      empty="No member has voted yet. Their verdicts must name the proposal."
      columns={[
        {
          header: "As one checker",
          cell: (pair) => <PairName maker={pair.maker} checker={name} href={pairHref(pair, { ...window })} />,
        },
        { header: "State", cell: ({ state }) => <PairState state={state} /> },
        column("Verdicts", "decided"),
        column("Rejected", "disagreed"),
        column("Left undecided", "undecided"),
        {
          header: "Disagreement",
          control: <Term of="disagreement" />,
          numeric: true,
          cell: ({ current }) => <Rate value={current.disagreement} />,
        },
        {
          header: "Floor",
          control: <Term of="floor" />,
          numeric: true,
          cell: ({ floor }) => (floor === null ? <Unknown>not set</Unknown> : percent(floor)),
        },
      ]}
    />
  );
}
