import { Badge, Tag } from "@/app/_components/badge";
import { Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count } from "@/lib/base/format";
import type { DeliveryView } from "@/lib/store/work/outbox";

export function DeliveryTable({ label, deliveries }: { label: string; deliveries: DeliveryView[] }) {
  return (
    <Table
      label={label}
      rows={deliveries}
      rowKey={({ message, channel }) => `${message} ${channel}`}
      empty="It was sent to no channel."
      columns={[
        { header: "Message", cell: ({ type }) => <Tag>{type}</Tag> },
        { header: "Channel", cell: ({ channel }) => <span className="wrap-anywhere">{channel}</span> },
        { header: "Attempts", numeric: true, cell: ({ attempts }) => count(attempts) },
        {
          header: "Last attempt",
          cell: ({ attempted_at }) => (attempted_at ? <Time at={attempted_at} /> : "None yet"),
        },
        {
          header: "State",
          wide: true,
          cell: (delivery) => (
            <>
              <DeliverySummary deliveries={[delivery]} />
              {delivery.error && <span className="wrap-anywhere ml-2 text-muted text-sm">{delivery.error}</span>}
            </>
          ),
        },
      ]}
    />
  );
}

/** The worst state among some deliveries. */
export function DeliverySummary({ deliveries }: { deliveries: DeliveryView[] }) {
  const waiting = deliveries.filter(({ status }) => status === "waiting");
  if (waiting.some(({ error }) => error)) return <Badge tone="bad">Retrying</Badge>;
  if (deliveries.some(({ status }) => status === "partly_sent")) return <Badge tone="warn">Partly sent</Badge>;
  if (waiting.length > 0) return <Badge tone="unknown">Waiting</Badge>;
  if (deliveries.some(({ status }) => status === "sent")) return <Badge tone="good">Delivered</Badge>;
  return <Badge tone="unknown">Not sent</Badge>;
}
