import Link from "next/link";
import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink } from "@/app/_components/figures";
import { severityTone, stateTone } from "@/app/_components/pair-state";
import { ReasonForm } from "@/app/_components/reason-form";
import { OwnerOnly } from "@/app/_components/viewer";
import { requireViewer } from "@/app/_server/viewer";
import { counted, dayName, someOf } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { WindowQuery } from "@/lib/base/window";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { stateSince } from "@/lib/figures/report/state-since";
import { type ActionLink, actionFor, adviceFor } from "@/lib/figures/wording/advice";
import { goBackSentence } from "@/lib/figures/wording/before-and-now";
import { pageOf, titleOf } from "@/lib/model/catalogue/alerts";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import { STATES } from "@/lib/model/catalogue/states";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Finding, PairReport } from "@/lib/model/report";
import { isRestated } from "@/lib/services/review/entries";
import { hasMisses } from "./misses-section";
import type { PairProps } from "./props";
import { tabHref } from "./tabs";

/** The state, when it began, what is wrong and what to do, and whatever else was found. */
export async function Standing({ pair, report, days }: PairProps & { days: WindowQuery }) {
  const { store, config } = await requireViewer();
  const { maker, checker, state } = pair;
  const { title, severity } = STATES[state];
  const since = stateSince(store.db, config, pair);
  const advice = adviceFor(pair);
  const action = actionOn(pair, days);
  // A finding with no maker, such as a blind spot, is about all of its checker's work.
  const findings = report.findings.filter(
    (one) => one.checker === checker && (one.maker ?? maker) === maker && !isRestated(one.kind, state),
  );
  // The finding that makes a pair not independent says what is wrong better than the state's general words.
  const reason = findings.find(({ kind }) => advice.step === "independence" && pair.recent.caps.includes(kind));
  const [first, ...rest] = findings.filter((one) => one !== reason);

  return (
    <div data-state={state} className="flex flex-col gap-2">
      <Callout
        tone={stateTone(state)}
        title={
          <span className="text-lg">
            {title} {since && <span className="font-normal">since {dayName(since)}</span>}
          </span>
        }
        actions={
          <div className="flex flex-wrap gap-1.5 md:flex-col">
            <ButtonLink href={action.href}>{action.label}</ButtonLink>
            {(severity === "critical" || severity === "serious") && (
              <ButtonLink href={href("/compare", { checker })}>Find a better checker</ButtonLink>
            )}
          </div>
        }
      >
        <p>{reason ? <Summary finding={reason} /> : advice.cause}</p>
        <p className="text-ink">{reason?.next ?? goBackSentence(pair) ?? advice.next}</p>
      </Callout>
      {pair.drop_alarm.open && !pair.alarm.open && <AcceptRate pair={pair} />}
      {first && <Findings label="Findings" findings={[first]} />}
      {rest.length > 0 && (
        <Disclosure summary={`${counted(rest.length, "more finding")}: ${someOf(titlesOf(rest))}`}>
          <Findings label="More findings" findings={rest} />
        </Disclosure>
      )}
    </div>
  );
}

function titlesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ kind }) => titleOf(kind).toLowerCase()))];
}

/** The state's own button. One that would lead to this page opens the tab that shows the trouble. */
function actionOn(pair: PairReport, days: WindowQuery): ActionLink {
  const { step } = adviceFor(pair);
  const action = actionFor(pair, days);
  if (step === "canaries" || step === "independence") return { ...action, href: tabHref(pair, step, days) };
  if (step !== "inspect") return action;
  if (pair.state === "rejects_everything" || pair.state === "indiscriminate")
    return { label: "Read its reasons", href: tabHref(pair, "rejections", days) };
  const source = measuredCatch(pair.current)?.source;
  if (!source) return { label: "See why", href: tabHref(pair, "account", days) };
  const tab = source === "labels" && hasMisses(pair) ? "misses" : "canaries";
  return { label: "See what it misses", href: tabHref(pair, tab, days) };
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

function Findings({ label, findings }: { label: string; findings: Finding[] }) {
  return (
    <ul aria-label={label} className="card divide-y">
      {findings.map((finding) => {
        const { kind, subject, group, severity } = finding;
        const { button, page } = FINDINGS[kind];
        return (
          <li key={`${kind} ${subject} ${group}`} className="flex gap-2.5 px-3.5 py-2">
            <ToneIcon tone={severityTone(severity)} className="mt-[3px]" />
            <p className="wrap-anywhere min-w-0 text-muted">
              <strong className="font-medium text-ink">{titleOf(kind)}.</strong> <Summary finding={finding} />
              {button && page !== "/pair" && (
                <Link href={pageOf(kind, finding)} prefetch={false} className="link ml-3 whitespace-nowrap">
                  {button}
                </Link>
              )}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

function Summary({ finding: { summary, count, evidence } }: { finding: Finding }) {
  return (
    <>
      {summary}{" "}
      {count > 0 && (
        <CountLink count={count} href={evidenceHref(evidence)}>
          {count === 1 ? "event" : "events"}
        </CountLink>
      )}
    </>
  );
}
