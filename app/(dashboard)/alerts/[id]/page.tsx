import Link from "next/link";
import { notFound } from "next/navigation";
import { ButtonLink } from "@/app/_components/button";
import { ReasonForm } from "@/app/_components/reason-form";
import { Actions, Card, PageHeader, Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { requireViewer } from "@/app/_server/viewer";
import { eventHref } from "@/lib/model/evidence-filter";
import { channelHealth } from "@/lib/notify/channel-state";
import { RESOLUTION_LABELS } from "@/lib/services/alerts/view";
import { type AlertEvent, readAlerts } from "@/lib/store/queries/alerts";
import { deliveriesOf } from "@/lib/store/work/outbox";
import { DeliveryTable } from "../deliveries";
import { StateBadge } from "../state-badge";

export const metadata = { title: "Alert" };

const CHANGES = {
  opened: "Opened",
  repeated: "Happened again",
  changed: "Changed",
  restated: "Restated after an upgrade",
  resolved: "Closed",
  ended: "Its condition passed",
};

export default async function AlertPage({ params }: { params: Promise<{ id: string }> }) {
  const { store, isOwner } = await requireViewer();
  const { id } = await params;
  const alert = readAlerts(store.db).find((candidate) => candidate.id === id);
  if (!alert) notFound();
  const { facts, described, closing, events } = alert;
  const deliveries = deliveriesOf(store.db, id);
  const { summary, next } = (closing ?? described).text ?? {};
  return (
    <>
      <PageHeader
        back={{ href: "/alerts", label: "Alerts" }}
        title={facts.title}
        description={
          <>
            <StateBadge alert={alert} /> {closing ? "Closed" : "Open since"} <Time at={(closing ?? alert.opening).at} />
            {deliveries.length === 0 && ". It was sent to no channel."}
          </>
        }
      />
      <Card>
        <p className="wrap-anywhere max-w-3xl">{summary ?? "Its text was erased."}</p>
        {next && (
          <p className="wrap-anywhere max-w-3xl">
            <span className="font-semibold">Next:</span> {next}
          </p>
        )}
        <Actions>
          <ButtonLink href={facts.page} variant={closing ? undefined : "primary"}>
            See how it stands now
          </ButtonLink>
          {facts.evidence && <ButtonLink href={facts.evidence}>See the evidence</ButtonLink>}
        </Actions>
      </Card>
      <Section title="History">
        <Table
          label="History"
          rows={events}
          rowKey={({ seq }) => seq}
          columns={[
            { header: "Change", cell: changeLink },
            { header: "When", cell: ({ at }) => <Time at={at} /> },
            {
              header: "What it said",
              wide: true,
              cell: ({ text }) => <span className="wrap-anywhere">{text?.summary}</span>,
            },
          ]}
        />
      </Section>
      {deliveries.length > 0 && (
        <Section title="Deliveries" actions={<ButtonLink href="/alerts#channels">See the channels</ButtonLink>}>
          <DeliveryTable label="Deliveries" deliveries={deliveries} channels={channelHealth(store)} />
        </Section>
      )}
      {isOwner && !closing && (
        <Section
          title="Dismiss"
          description="For a retired pair, or an incident that is dealt with. It goes on the record, and changes no figure. The alert opens again if the fault comes back."
        >
          <ReasonForm path={`/api/v1/alerts/${id}/dismiss`} field="note" label="Why (optional)">
            Dismiss this alert
          </ReasonForm>
        </Section>
      )}
    </>
  );
}

function changeLink({ seq, data: { outcome, resolution } }: AlertEvent) {
  return (
    <Link href={eventHref(seq)} prefetch={false} className="link whitespace-nowrap">
      {resolution ? RESOLUTION_LABELS[resolution] : CHANGES[outcome]}
    </Link>
  );
}
