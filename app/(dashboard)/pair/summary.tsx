import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { PairState, severityTone, stateTone } from "@/app/_components/pair-state";
import { Sentences } from "@/app/_components/sentences";
import { Stat, Stats } from "@/app/_components/stat";
import { daysBetween } from "@/lib/base/days";
import { counted, dayName, percent } from "@/lib/base/format";
import { concernOf, SILENT_DAYS } from "@/lib/figures/report/concern";
import { ADVICE, actionFor, adviceFor } from "@/lib/figures/wording/advice";
import { chance, pairProse } from "@/lib/figures/wording/sentences";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES } from "@/lib/model/catalogue/states";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport, Report } from "@/lib/model/report";

export interface PairProps {
  pair: PairReport;
  report: Report;
}

/** The diagnosis with its next step, the headline figures, and whatever was found about this pair. */
export function Summary({ pair, report }: PairProps) {
  const { maker, checker, verdicts, claims, floor, last_active } = pair;
  const { window } = report;
  const concern = concernOf(pair, window.to);
  const { cause, next, step } = adviceFor(concern, pair.diagnosis, pair.status);
  const action = step === "inspect" ? { label: "See what it catches", href: "#catch" } : actionFor(step, pair, window);
  const events = (mark: EvidenceFilter["counted"]) => evidenceHref({ maker, checker, counted: mark, ...window });
  const findings = report.findings.filter((finding) => finding.maker === maker && finding.checker === checker);
  const quietDays = last_active && verdicts.decided > 0 ? daysBetween(last_active, window.to) : 0;
  const isUnproven = concern === "ok" && pair.diagnosis !== "corroborated";

  return (
    <div className="flex flex-col gap-3">
      <Callout
        tone={isUnproven ? "unknown" : stateTone(concern)}
        title={`${STATES[concern].title}${concern === "ok" ? `, ${ADVICE[pair.diagnosis].label.toLowerCase()}` : ""}`}
        actions={<ButtonLink href={action.href}>{action.label}</ButtonLink>}
      >
        <p className="text-ink">
          <Sentences prose={pairProse(pair, report)} />
        </p>
        <p>
          {cause} {next}
        </p>
      </Callout>
      {last_active && quietDays >= SILENT_DAYS && (
        <Callout tone="warn">
          Its last verdict was on {dayName(last_active)}, {counted(quietDays, "day")} before this window ends.
        </Callout>
      )}
      <Stats>
        <Stat label="Status" value={<PairState state={pair.status} />} hint={statusHint(pair)} />
        <Stat
          label="Disagreement"
          value={<Rate value={pair.disagreement} />}
          hint={
            <>
              <CountLink count={verdicts.disagreed} href={events("disagreed")} /> of{" "}
              <CountLink count={verdicts.decided} href={events("decided")} /> decided verdicts
            </>
          }
        />
        <Stat
          label="Floor"
          value={floor === null ? <Unknown>none</Unknown> : percent(floor)}
          hint={claims && `Claimed: errs on ${percent(claims.error_rate)}, catches ${percent(claims.catch_rate)}`}
        />
        <Stat
          label="Undecided"
          value={<CountLink count={verdicts.undecided} href={events("undecided")} />}
          hint="Errors and abstentions, counted as neither answer"
        />
      </Stats>
      {findings.length > 0 && <Findings findings={findings} />}
    </div>
  );
}

function statusHint({ alarm, p_value, verdicts_needed, floor }: PairReport): string | undefined {
  if (alarm.open && alarm.since) return `Alarm open since ${dayName(alarm.since)}`;
  if (verdicts_needed) return `${counted(verdicts_needed, "more verdict")} needed`;
  if (p_value !== null) return `Chance of so few at the floor: ${chance(p_value)}`;
  return floor === null ? undefined : "No alarm open";
}

function Findings({ findings }: Pick<Report, "findings">) {
  return (
    <ul aria-label="Findings" className="card divide-y">
      {findings.map(({ kind, subject, severity, summary, count, evidence }) => (
        <li key={kind + subject} className="flex gap-2.5 px-3.5 py-2.5">
          <ToneIcon tone={severityTone(severity)} className="mt-[3px]" />
          <p className="wrap-anywhere min-w-0 text-muted">
            <strong className="font-medium text-ink">{titleOf(kind)}.</strong> {summary}{" "}
            {count > 0 && (
              <CountLink count={count} href={evidenceHref(evidence)}>
                {count === 1 ? "event" : "events"}
              </CountLink>
            )}
          </p>
        </li>
      ))}
    </ul>
  );
}
