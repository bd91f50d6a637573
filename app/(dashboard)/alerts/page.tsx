import Link from "next/link";
import { Tag } from "@/app/_components/badge";
import { Disclosure } from "@/app/_components/disclosure";
import { Paged } from "@/app/_components/paged";
import { PageHeader, Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { alertHref } from "@/lib/base/links";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { channelHealth } from "@/lib/notify/channel-state";
import { passHealth, pingHealth } from "@/lib/services/alerts/health";
import { type Alert, openOf, readAlerts } from "@/lib/store/queries/alerts";
import { deliveriesOf, otherDeliveries } from "@/lib/store/work/outbox";
import { Channels } from "./channels";
import { DeliverySummary, DeliveryTable } from "./deliveries";
import { Overview } from "./overview";
import { StateBadge } from "./state-badge";

export const metadata = { title: "Alerts" };

export default async function AlertsPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const { page } = await queryOf(props);
  const alerts = readAlerts(store.db);
  const open = openOf(alerts);
  const closed = alerts.flatMap(({ closing, ...alert }) => (closing ? { ...alert, closing } : []));
  const passes = passHealth(store, now);
  const channels = channelHealth(store);
  const others = otherDeliveries(store.db, 20);
  const delivery: Column<Alert> = {
    header: "Delivery",
    cell: ({ id }) => <DeliverySummary deliveries={deliveriesOf(store.db, id)} channels={channels} />,
  };
  return (
    <>
      <PageHeader title="Alerts" description="What was raised, and whether it reached you." />
      <Overview open={open} passes={passes} ping={pingHealth(store)} />
      {open.length > 0 && (
        <Section title="Open" description="Each reads as it did when it was raised.">
          <Table
            label="Open alerts"
            rows={open}
            rowKey={({ id }) => id}
            columns={[
              {
                header: "Alert",
                cell: (alert) => (
                  <Headline
                    alert={alert}
                    summary={alert.told.text?.summary}
                    namesKind={open.some((other) => other !== alert && other.facts.title === alert.facts.title)}
                  />
                ),
              },
              { header: "Severity", cell: (alert) => <StateBadge alert={alert} /> },
              { header: "Opened", cell: ({ opening }) => <Time at={opening.at} /> },
              ...(channels.length > 0 ? [delivery] : []),
            ]}
          />
        </Section>
      )}
      <Section title="Channels" id="channels">
        <Channels channels={channels} hasPublicUrl={Boolean(config.public_url)} />
        {others.length > 0 && (
          <Disclosure summary="Recent digests, checkpoints and notices">
            <DeliveryTable label="Other deliveries" deliveries={others} channels={channels} />
          </Disclosure>
        )}
      </Section>
      {closed.length > 0 && (
        <Section title="Closed" description="Only “Recovered” means that the data shows things to be well again.">
          <Paged rows={closed.sort((a, b) => b.closing.seq - a.closing.seq)} page={Math.trunc(Number(page)) || 1}>
            {(rows) => (
              <Table
                label="Closed alerts"
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: "Alert",
                    cell: (alert) => <Headline alert={alert} summary={alert.closing.text?.summary} />,
                  },
                  { header: "Ending", cell: (alert) => <StateBadge alert={alert} /> },
                  { header: "Opened", cell: ({ opening }) => <Time at={opening.at} /> },
                  { header: "Closed", cell: ({ closing }) => <Time at={closing.at} /> },
                ]}
              />
            )}
          </Paged>
        </Section>
      )}
    </>
  );
}

/** `namesKind` tells apart two alerts with one title, such as a rubber stamp's floor and its catch rate. */
function Headline({ alert, summary, namesKind }: { alert: Alert; summary?: string; namesKind?: boolean }) {
  return (
    <>
      <Link href={alertHref(alert.id)} prefetch={false} className="link wrap-anywhere font-medium">
        {alert.facts.title}
      </Link>{" "}
      {namesKind && <Tag>{titleOf(alert.facts.kind)}</Tag>}
      <p className="wrap-anywhere mt-0.5 line-clamp-2 max-w-2xl text-muted text-sm">{summary}</p>
    </>
  );
}
