import { Badge, Tag } from "@/app/_components/badge";
import { Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count } from "@/lib/base/format";
import type { ChannelHealth } from "@/lib/notify/channel-state";
import type { DeliveryView } from "@/lib/store/work/outbox";

interface DeliveriesProps {
  deliveries: DeliveryView[];
  channels: ChannelHealth[];
}

export function DeliveryTable({ label, deliveries, channels }: DeliveriesProps & { label: string }) {
  return (
    <Table
      label={label}
      rows={deliveries}
      rowKey={({ message, channel }) => `${message} ${channel}`}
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
              <DeliverySummary deliveries={[delivery]} channels={channels} />
              {delivery.error && <span className="wrap-anywhere ml-2 text-muted text-sm">{delivery.error}</span>}
            </>
          ),
        },
      ]}
    />
  );
}

/** The worst state among some deliveries. */
export function DeliverySummary({ deliveries, channels }: DeliveriesProps) {
  const waiting = deliveries.filter(({ status }) => status === "waiting");
  const isOff = ({ channel }: DeliveryView) =>
    channels.some(({ name, status }) => name === channel && status === "off");
  if (waiting.some(isOff)) return <Badge tone="bad">Channel switched off</Badge>;
  if (waiting.some(({ error }) => error)) return <Badge tone="bad">Retrying</Badge>;
  if (deliveries.some(({ status }) => status === "partly_sent")) return <Badge tone="warn">Partly sent</Badge>;
  if (waiting.length > 0) return <Badge tone="unknown">Waiting</Badge>;
  if (deliveries.some(({ status }) => status === "sent")) return <Badge tone="good">Delivered</Badge>;
  return <Badge tone="unknown">Not sent</Badge>;
}
