import type { ReactNode } from "react";
import { AxisCell } from "@/app/_components/axes-figure";
import { Badge } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink, Unknown } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { requireViewer } from "@/app/_server/viewer";
import { counted, dayName, sentenceCase } from "@/lib/base/format";
import { missingLineage } from "@/lib/figures/independence/axes-model";
import { CAPS } from "@/lib/figures/independence/caps";
import { type AxisChange, observePair, weekOnWeek } from "@/lib/figures/independence/changes";
import { describeParty } from "@/lib/figures/independence/models";
import { BASIS_WORDS, levelName, levelText, markOf } from "@/lib/figures/wording/independence";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { AXES, AXIS_QUESTIONS, type Axis } from "@/lib/model/config/axes";
import { settingsOf } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { AxisResult, Check, Finding, PairReport, Report } from "@/lib/model/report";
import { FactQuestion, ModelQuestion } from "./axis-question";
import { QUESTIONS } from "./setup/questions";

/** Each axis with what its level rests on. One that is unknown asks its question. */
export async function IndependenceSection({ pair, report }: { pair: PairReport; report: Report }) {
  const { store, config, isOwner } = await requireViewer();
  const { axes } = pair.independence;
  const { findings = [], checks = [], models } = observePair(store.db, config, pair, report.window) ?? {};
  const lastDay = pair.last_active ?? report.window.to;
  const names = { maker: pair.maker, checker: pair.checker };

  function questionFor(axis: Axis) {
    if (!isOwner || axes[axis].level !== null) return undefined;
    if (axis !== "model") {
      const question = QUESTIONS[axis].find(({ key }) => settingsOf(config, pair)[key] === undefined);
      return question && <FactQuestion key={question.key} pair={names} question={question} />;
    }
    // A panel's model level is that of a member, and is asked about on that member's page.
    if (Object.hasOwn(config.panels, pair.checker)) return undefined;
    const [maker, checker] = [describeParty(config, pair.maker), describeParty(config, pair.checker)];
    const missing = missingLineage({ maker, checker, families: config.families, observed: models });
    return missing && <ModelQuestion key={`${missing.role} ${missing.model}`} pair={names} {...missing} />;
  }

  return (
    <Section
      id="independence"
      title="Why each axis has its level"
      description="A level is declared in the config or seen in the logs. What is seen can lower a declared level, but never raise one."
    >
      <Table
        label="The six axes"
        rows={AXES}
        rowKey={(axis) => axis}
        columns={[
          { header: "Axis", cell: (axis) => <AxisName axis={axis} />, className: "md:w-56" },
          { header: "Level", cell: (axis) => <AxisLevel result={axes[axis]} />, className: "whitespace-nowrap" },
          {
            header: "Basis",
            cell: (axis) => <Basis result={axes[axis]} checks={checks.filter(({ kind }) => axisOf(kind) === axis)} />,
            className: "sm:whitespace-nowrap",
          },
          {
            header: "Why",
            wide: true,
            cell: (axis) => (
              <Why
                result={axes[axis]}
                findings={findings.filter(({ kind }) => axisOf(kind) === axis)}
                question={questionFor(axis)}
              />
            ),
          },
        ]}
      />
      <Changes changes={weekOnWeek(store.db, config, pair, lastDay)} lastDay={lastDay} />
      <LogTests checks={checks} />
    </Section>
  );
}

function axisOf(kind: string): Axis | undefined {
  return Object.entries(CAPS).find(([cap]) => cap === kind)?.[1].axis;
}

function AxisName({ axis }: { axis: Axis }) {
  return (
    <>
      <span className="font-medium">{sentenceCase(axis)}</span>
      <span className="block font-normal text-muted text-xs">{AXIS_QUESTIONS[axis]}</span>
    </>
  );
}

function AxisLevel({ result }: { result: AxisResult }) {
  return (
    <span className="inline-flex items-center gap-1.5">
      <AxisCell mark={markOf(result)} /> {levelText(result)}
    </span>
  );
}

function Basis({ result: { level, declared, basis, at_most }, checks }: { result: AxisResult; checks: Check[] }) {
  if (!basis) return at_most === null ? <Unknown>not stated</Unknown> : BASIS_WORDS.seen;
  const passed = checks.filter(({ result }) => result === "passed").length;
  const tested = passed === 0 ? "no log could test it" : passed < checks.length ? "partly tested" : "not contradicted";
  const note =
    basis === "declared" ? tested : declared !== null && declared !== level && `declared ${levelName(declared)}`;
  return (
    <>
      {BASIS_WORDS[basis]}
      {note && <span className="block text-faint text-xs">{note}</span>}
    </>
  );
}

function Why({ result, findings, question }: { result: AxisResult; findings: Finding[]; question?: ReactNode }) {
  // An unknown axis's first reason says only that the config is silent, which its question says better.
  const reasons = question ? result.reasons.slice(1) : result.reasons;
  return (
    <div className="flex flex-col gap-0.5">
      {reasons.map((reason) => {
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
      {question ?? (result.remedy && <p className="text-muted">{result.remedy}</p>)}
    </div>
  );
}

function Changes({ changes, lastDay }: { changes: AxisChange[] | null; lastDay: string }) {
  const week = `the 7 days to ${dayName(lastDay)}`;
  if (!changes) return null;
  if (changes.length === 0)
    return <p className="text-muted text-sm">No axis changed in {week}, against the week before.</p>;
  const fell = changes.some(({ from, to }) => to !== null && to < (from ?? 1));
  return (
    <Callout tone={fell ? "warn" : "info"} title={`Changed in ${week}, against the week before`}>
      <ul>
        {changes.map(({ axis, from, to, reason }) => (
          <li key={axis}>
            {sentenceCase(axis)} went from {levelName(from)} to {levelName(to)}. {reason}
          </li>
        ))}
      </ul>
    </Callout>
  );
}

const RESULTS = {
  passed: <Badge tone="good">passed</Badge>,
  failed: <Badge tone="bad">failed</Badge>,
  not_checkable: <Badge tone="unknown">could not run</Badge>,
};

function LogTests({ checks }: { checks: Check[] }) {
  const isPanel = new Set(checks.map(({ subject }) => subject)).size > 1;
  return (
    <Disclosure summary="What the logs were tested for">
      <Table
        label="Log tests"
        rows={checks}
        rowKey={({ kind, subject }) => `${kind} ${subject}`}
        columns={[
          {
            header: "Log test",
            cell: ({ kind, subject }) => (isPanel ? `${titleOf(kind)}, ${subject}` : titleOf(kind)),
          },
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
