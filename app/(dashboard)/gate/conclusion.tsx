import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { severityTone } from "@/app/_components/pair-state";
import { Card, Section } from "@/app/_components/section";
import { counted } from "@/lib/base/format";
import { unmatchedGroups } from "@/lib/figures/gate/bypass";
import type { FindingKind } from "@/lib/model/catalogue/findings";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Finding } from "@/lib/model/report";
import { Envelope } from "./send-parts";
import type { GateView } from "./view";

/** Whether the gates held, before any of the figures behind that. */
export function Conclusion({ view }: { view: GateView }) {
  const { findings, audit, context } = view;
  if (findings.length === 0) return <NothingFound view={view} />;
  const groups = unmatchedGroups(audit.reconciliation);
  // A finding holds no text, so the subject and recipients are read from its latest message.
  const messageOf = ({ kind, group }: Finding) => {
    const latest = kind === "bypass" && group && groups.find(({ key }) => key?.startsWith(group))?.latest;
    return latest ? <Envelope db={context.db} seq={latest.seq} /> : null;
  };
  // A one-off bypass is only a warning, since the owner may have written it.
  const hasLeaked = findings.some(({ kind, severity }) => LEAKS.includes(kind) && severity !== "warning");
  return (
    <Section
      title={`${hasLeaked ? "Messages left that should not have: " : ""}${counted(findings.length, "problem")} in these days`}
      description={<NotKnown view={view} />}
    >
      <Card flush>
        {findings.map((finding) => (
          <div key={`${finding.kind} ${finding.subject} ${finding.group}`} className="flex gap-2.5 px-4 py-3">
            <ToneIcon tone={severityTone(finding.severity)} className="mt-[3px]" />
            <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-2">
              <div className="wrap-anywhere min-w-0 flex-1 basis-64">
                <p className="font-medium">{finding.summary}</p>
                <div className="text-muted text-sm">
                  {messageOf(finding)}
                  {finding.next}
                </div>
              </div>
              <ButtonLink small href={evidenceHref(finding.evidence)}>
                See {counted(finding.count, "event")}
              </ButtonLink>
            </div>
          </div>
        ))}
      </Card>
    </Section>
  );
}

const LEAKS: FindingKind[] = [
  "bypass",
  "canary_released",
  "allowed_without_approval",
  "content_mismatch_allowed",
  "token_replayed",
  "expired_token_allowed",
  "allowed_while_frozen",
];

/** Scanning the agents' code is a choice, so going without it casts no doubt on what the logs show. */
function NothingFound({ view }: { view: GateView }) {
  const checks = view.audit.checks.filter(({ subject }) => subject !== "scan");
  const passed = checks.filter(({ result }) => result === "passed");
  if (passed.length > 0 && passed.length === checks.length) {
    return (
      <Callout tone="good" title="The gate held in these days">
        Every log test passed, and no sent mail went round it.
      </Callout>
    );
  }
  return (
    <Callout
      tone="unknown"
      title={
        passed.length > 0
          ? "No fault was found, as far as the logs can show"
          : "These days' logs cannot show whether a gate held"
      }
    >
      <NotKnown view={view} /> “What the logs were tested for”, below, says what they lack.
    </Callout>
  );
}

/** Mail that goes round a gate leaves no trace in that gate's log, so this gap is worth a sentence of its own. */
function NotKnown({ view: { audit } }: { view: GateView }) {
  const { sends } = audit.reconciliation;
  if (audit.logs.length > 0 && sends.length === 0) {
    return (
      <>
        To learn whether mail went around the gate, load a Sent folder: <Code>dissent ingest Sent.mbox</Code>.
      </>
    );
  }
  const unknown = sends.filter(({ state }) => state === "not_reconciled").length;
  return unknown > 0 && `For ${counted(unknown, "sent message")}, it is not known whether a gate allowed it.`;
}
