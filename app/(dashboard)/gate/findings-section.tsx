import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { severityTone } from "@/app/_components/pair-state";
import { Section } from "@/app/_components/section";
import { count, counted } from "@/lib/base/format";
import { unmatchedGroups } from "@/lib/figures/gate/bypass";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Finding } from "@/lib/model/report";
import { Envelope } from "./send-parts";
import type { GateView } from "./view";

export function FindingsSection({ view: { audit, released, context } }: { view: GateView }) {
  const findings = [...released, ...audit.findings].sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  const passed = audit.checks.filter(({ result }) => result === "passed").length;
  const unknown = audit.checks.filter(({ result }) => result === "not_checkable").length;
  const groups = unmatchedGroups(audit.reconciliation);
  // A finding holds no text, so the subject and recipients are read from its latest message.
  const messageOf = ({ kind, group }: Finding) => {
    const latest = kind === "bypass" && group && groups.find(({ key }) => key?.startsWith(group))?.latest;
    return latest ? <Envelope db={context.db} seq={latest.seq} /> : null;
  };
  return (
    <Section title="Findings">
      {findings.map((finding) => (
        <Callout
          key={`${finding.kind} ${finding.subject} ${finding.group}`}
          tone={severityTone(finding.severity)}
          title={finding.summary}
          actions={
            <ButtonLink small href={evidenceHref(finding.evidence)}>
              See {counted(finding.count, "event")}
            </ButtonLink>
          }
        >
          {messageOf(finding)}
          {finding.next}
        </Callout>
      ))}
      {findings.length === 0 && (
        <Callout tone={unknown > 0 ? "unknown" : "good"} title="None in these days">
          {counted(passed, "check")} passed{unknown > 0 && `, and ${count(unknown)} could not run`}.
        </Callout>
      )}
    </Section>
  );
}
