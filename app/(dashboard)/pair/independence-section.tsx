import { Badge } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink, Unknown } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { requireViewer } from "@/app/_server/viewer";
import { counted, dayName, words } from "@/lib/base/format";
import { CAPS } from "@/lib/figures/independence/caps";
import { type AxisChange, observePair, weekOnWeek } from "@/lib/figures/independence/changes";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { AXES, AXIS_QUESTIONS, type Axis } from "@/lib/model/config/axes";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { AxisResult, Check, Finding, PairReport, Report } from "@/lib/model/report";
import { LevelBadge, levelName } from "./level-badge";

/** Each axis as declared, beside what the logs make of it. */
export async function IndependenceSection({ pair, report }: { pair: PairReport; report: Report }) {
  const { store, config } = await requireViewer();
  const { score, weakest, axes } = pair.independence;
  const { findings = [], checks = [] } = observePair(store.db, config, pair, report.window) ?? {};
  const lastDay = pair.last_active ?? report.window.to;
  const { remedy, level } = axes[weakest];
  const untested = AXES.filter((axis) => axes[axis].declared_only).length;
  const standing = level === 2 ? "" : ` The weakest axis is ${weakest}.`;
  return (
    <Section
      id="independence"
      title="Independence"
      description={`${score} of 12.${standing}${untested > 0 ? ` No log could test ${untested} of the six.` : ""} Logs can lower a declared level, but never raise one.`}
    >
      {remedy && (
        <Callout tone={level === 0 ? "bad" : "info"} title="The change that would help most">
          {remedy}
        </Callout>
      )}
      <Table
        label="The six axes"
        rows={AXES}
        rowKey={(axis) => axis}
        columns={[
          { header: "Axis", cell: (axis) => <AxisName axis={axis} />, className: "sm:whitespace-nowrap" },
          { header: "Declared", cell: (axis) => <Declared result={axes[axis]} />, className: "whitespace-nowrap" },
          {
            header: "Observed",
            cell: (axis) => (
              <Observed result={axes[axis]} checks={checks.filter(({ kind }) => axisOf(kind) === axis)} />
            ),
            className: "whitespace-nowrap",
          },
          {
            header: "Why",
            wide: true,
            cell: (axis) => <Why result={axes[axis]} findings={findings.filter(({ kind }) => axisOf(kind) === axis)} />,
          },
        ]}
      />
      <Changes changes={weekOnWeek(store.db, config, pair, lastDay)} lastDay={lastDay} />
      <Checks checks={checks} />
    </Section>
  );
}

function axisOf(kind: string): Axis | undefined {
  return Object.entries(CAPS).find(([cap]) => cap === kind)?.[1].axis;
}

function AxisName({ axis }: { axis: Axis }) {
  return (
    <>
      <span className="font-medium capitalize">{axis}</span>
      <span className="block font-normal text-muted text-xs">{AXIS_QUESTIONS[axis]}</span>
    </>
  );
}

function Declared({ result }: { result: AxisResult }) {
  return result.declared === null ? <Unknown>not stated</Unknown> : <LevelBadge level={result.declared} claimed />;
}

function Observed({ result: { level, declared, declared_only }, checks }: { result: AxisResult; checks: Check[] }) {
  if (declared_only && declared !== null) return <Badge tone="unknown">declared only</Badge>;
  // A level holds only as far as it was tested: a check that could not run might have lowered it.
  const isPartlyTested = Boolean(level) && checks.some(({ result }) => result === "not_checkable");
  if (!declared_only && !isPartlyTested) return <LevelBadge level={level} />;
  return (
    <>
      <LevelBadge level={level} claimed />
      <span className="block text-faint text-xs">{declared_only ? "by names alone" : "partly tested"}</span>
    </>
  );
}

function Why({ result, findings }: { result: AxisResult; findings: Finding[] }) {
  return (
    <div className="flex flex-col gap-0.5">
      {result.reasons.map((reason) => {
        const finding = findings.find(({ summary }) => summary === reason);
        return (
          <p key={reason}>
            {reason}{" "}
            {finding && (
              <CountLink count={finding.count} href={evidenceHref(finding.evidence)}>
                {finding.count === 1 ? "event" : "events"}
              </CountLink>
            )}
          </p>
        );
      })}
      {result.remedy && <p className="text-muted">{result.remedy}</p>}
    </div>
  );
}

function Changes({ changes, lastDay }: { changes: AxisChange[] | null; lastDay: string }) {
  const week = `the 7 days to ${dayName(lastDay)}`;
  if (!changes?.length) {
    return (
      <p className="text-muted text-sm">
        {changes
          ? `No axis changed in ${week}, against the week before.`
          : "Changes show here once there are verdicts in two weeks running."}
      </p>
    );
  }
  const fell = changes.some(({ from, to }) => (to ?? 0) < (from ?? 0));
  return (
    <Callout tone={fell ? "warn" : "info"} title={`Changed in ${week}, against the week before`}>
      <ul>
        {changes.map(({ axis, from, to, reason }) => (
          <li key={axis}>
            <span className="capitalize">{axis}</span> went from {levelName(from)} to {levelName(to)}. {reason}
          </li>
        ))}
      </ul>
    </Callout>
  );
}

const RESULTS = {
  passed: <Badge tone="good">passed</Badge>,
  failed: <Badge tone="bad">failed</Badge>,
  not_checkable: <Badge tone="unknown">not checkable</Badge>,
};

function Checks({ checks }: { checks: Check[] }) {
  const tally = Object.keys(RESULTS).map(
    (result) => `${checks.filter((check) => check.result === result).length} ${words(result)}`,
  );
  const isPanel = new Set(checks.map(({ subject }) => subject)).size > 1;
  return (
    <Disclosure summary={`What the logs were searched for: ${tally.join(", ")}`}>
      <Table
        label="Independence checks"
        rows={checks}
        rowKey={({ kind, subject }) => `${kind} ${subject}`}
        columns={[
          { header: "Check", cell: ({ kind, subject }) => (isPanel ? `${titleOf(kind)}, ${subject}` : titleOf(kind)) },
          { header: "Result", cell: ({ result }) => RESULTS[result] },
          {
            header: "Basis",
            cell: ({ checked, missing }) => (missing ? `Needs ${missing}` : counted(checked, "event")),
          },
        ]}
      />
    </Disclosure>
  );
}
