import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { severityTone, stateTone } from "@/app/_components/pair-state";
import { ReasonForm } from "@/app/_components/reason-form";
import { Sentences } from "@/app/_components/sentences";
import { Stat, Stats } from "@/app/_components/stat";
import { OwnerOnly } from "@/app/_components/viewer";
import { dayName, percent } from "@/lib/base/format";
import { actionFor, adviceFor } from "@/lib/figures/wording/advice";
import { pairProse } from "@/lib/figures/wording/sentences";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { STATES } from "@/lib/model/catalogue/states";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport, Report, Stint, VerdictCounts } from "@/lib/model/report";

export interface PairProps {
  pair: PairReport;
  report: Report;
}

/** The state with its next step, the headline figures, and whatever was found about this pair. */
export function Summary({ pair, report }: PairProps) {
  const { maker, checker, state, claims, current, before } = pair;
  const { cause, next, step } = adviceFor(pair);
  const action = step === "inspect" ? { label: "See what it catches", href: "#catch" } : actionFor(pair, report.window);
  const findings = report.findings.filter((finding) => finding.maker === maker && finding.checker === checker);
  const events = ({ verdicts, scope }: Stint, counted: keyof VerdictCounts) => (
    <CountLink count={verdicts[counted]} href={evidenceHref({ maker, checker, counted, ...scope.verdicts })} />
  );
  const disagreement = (label: string, stint: Stint) => (
    <Stat
      label={label}
      value={<Rate value={stint.disagreement} />}
      hint={
        <>
          {events(stint, "disagreed")} of {events(stint, "decided")} decided verdicts
        </>
      }
    />
  );
  const isSplit = current.since && before && before.verdicts.decided > 0;

  return (
    <div data-state={state} className="flex flex-col gap-3">
      <Callout
        tone={stateTone(state)}
        title={STATES[state].title}
        actions={<ButtonLink href={action.href}>{action.label}</ButtonLink>}
      >
        <p className="text-ink">
          <Sentences prose={pairProse(pair, report)} />
        </p>
        <p>
          {cause} {next}
        </p>
      </Callout>
      {pair.drop_alarm.open && !pair.alarm.open && <AcceptRate pair={pair} />}
      <Stats>
        {disagreement(isSplit ? `Disagreement since ${dayName(current.since ?? "")}` : "Disagreement", current)}
        {isSplit && disagreement("Before that", before)}
        <Stat
          label="Floor"
          value={claims ? percent(claims.error_rate * claims.catch_rate) : <Unknown>none</Unknown>}
          hint={floorHint(pair)}
        />
        <Stat
          label="Undecided"
          value={events(current, "undecided")}
          hint="Errors and abstentions, counted as neither answer"
        />
      </Stats>
      {findings.length > 0 && <Findings findings={findings} />}
    </div>
  );
}

function floorHint({ claims, floor }: PairReport): string | undefined {
  if (!claims) return undefined;
  const claimed = `Claimed: errs on ${percent(claims.error_rate)}, catches ${percent(claims.catch_rate)}`;
  if (floor === null || percent(floor) === percent(claims.error_rate * claims.catch_rate)) return claimed;
  return `${claimed}. Under earlier claims it averaged ${percent(floor)} in these days.`;
}

function AcceptRate({ pair: { maker, checker } }: { pair: PairReport }) {
  return (
    <OwnerOnly>
      <Disclosure summary="The lower rate is right">
        <ReasonForm
          required
          path="/api/v1/pairs/accept-rate"
          body={{ maker, checker }}
          field="reason"
          label="Why it is right, for the record"
        >
          Accept the new rate
        </ReasonForm>
      </Disclosure>
    </OwnerOnly>
  );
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
