import { ActionButton } from "@/app/_components/action-button";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Card, PageHeader, Section } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { dayOf } from "@/lib/base/days";
import { count, counted } from "@/lib/base/format";
import { lastDays } from "@/lib/base/window";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Verification } from "@/lib/model/proof/verification";
import { DISCLOSURE } from "@/lib/services/bundle/format";
import { lastVerificationNote, latestCheckpointNote, publicKeyOf } from "@/lib/services/proof/checkpoint";
import { ledgerSize } from "@/lib/store/queries/events";
import { BundleForm } from "./bundle-form";

export const metadata = { title: "Proofs and bundles" };

export default async function TrailPage(props: PageProps) {
  const {
    store: { db },
    config,
    now,
  } = await requireViewer();
  const { from, to } = { ...lastDays(30, dayOf(now, config.timezone)), ...(await queryOf(props)) };
  const latest = latestCheckpointNote.get(db);
  const key = publicKeyOf(db);
  return (
    <>
      <PageHeader
        back={{ href: "/evidence", label: "Evidence" }}
        title="Proofs and bundles"
        description="How to know that the numbers were not edited, without trusting this server."
      />
      <Section title="Evidence bundle" description={DISCLOSURE}>
        <Card>
          <BundleForm from={from} to={to} />
          <p className="text-muted">
            On any machine, this checks the signature and every event, and works the report out again:
          </p>
          <CodeBlock text={`dissent verify BUNDLE.zip --key ${key}`} copy />
        </Card>
      </Section>
      <Section
        title="Latest checkpoint"
        description="A checkpoint is a signed fingerprint of every event so far. Keep a copy somewhere else: whoever holds the database could rebuild it and sign it again, and only an outside copy would show that."
        actions={
          <>
            <ActionButton path="/api/v1/checkpoints">Sign a checkpoint now</ActionButton>
            <ButtonLink href={evidenceHref({ type: "checkpoint" })}>All checkpoints</ButtonLink>
          </>
        }
      >
        {latest ? (
          <Card>
            <p>
              Signed <Time at={latest.at} />. It covers {count(latest.size)} of {counted(ledgerSize(db), "event")}.
            </p>
            <CodeBlock text={latest.note} copy />
          </Card>
        ) : (
          <Callout tone="unknown" title="Nothing is signed yet">
            A checkpoint is made daily, and at each export and sign-off.
          </Callout>
        )}
      </Section>
      <Section
        title="Verification of this store"
        description="It runs weekly, and raises an alert if it fails."
        actions={<ActionButton path="/api/v1/verification">Verify now</ActionButton>}
      >
        <LastVerification last={lastVerificationNote.get(db)} />
      </Section>
    </>
  );
}

function LastVerification({ last }: { last?: Verification & { at: number } }) {
  if (!last) return <Callout tone="unknown" title="The store has not been verified yet" />;
  const title = (
    <>
      {last.ok ? `Verified ${counted(last.events, "event")}` : "Verification failed"} on <Time at={last.at} />
    </>
  );
  return (
    <>
      <Callout tone={last.ok ? "good" : "bad"} title={title}>
        {!last.ok && <Sentences lines={last.problems.map(({ message }) => message)} />}
      </Callout>
      <Disclosure summary="What was verified">
        <Sentences lines={last.checked} />
      </Disclosure>
      <Disclosure summary="What it cannot show">
        <Sentences lines={last.not_checked} />
      </Disclosure>
    </>
  );
}

function Sentences({ lines }: { lines: string[] }) {
  return (
    <ul className="list-disc pl-5 text-muted">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
