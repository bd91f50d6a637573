import { BellOff } from "lucide-react";
import { Badge, Tag } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Code } from "@/app/_components/code";
import { EmptyState } from "@/app/_components/empty-state";
import { Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count } from "@/lib/base/format";
import type { ChannelHealth } from "@/lib/notify/channel-state";
import { TestButton } from "./test-button";

const STATES = {
  working: { label: "Working", tone: "good" },
  untried: { label: "Not tried yet", tone: "unknown" },
  failing: { label: "Failing", tone: "bad" },
  off: { label: "Switched off", tone: "bad" },
} as const;

const EXAMPLE = `alerts:
  channels:
    - { slack: "\${SLACK_WEBHOOK_URL}" }
    - { email: me@example.com, smtp: "\${SMTP_URL}" }`;

export function Channels({ channels, hasPublicUrl }: { channels: ChannelHealth[]; hasPublicUrl: boolean }) {
  if (channels.length === 0) {
    return (
      <EmptyState
        title="Alerts reach nobody"
        icon={BellOff}
        command={EXAMPLE}
        actions={<ButtonLink href="/config#file">Find the config file</ButtonLink>}
      >
        Add a webhook, Slack, Telegram, ntfy or email to the config. A new channel is sent the alerts that are open.
      </EmptyState>
    );
  }
  return (
    <>
      <Table
        label="Channels"
        rows={channels}
        rowKey={({ name }) => name}
        columns={[
          {
            header: "Channel",
            cell: ({ name, kind }) => (
              <>
                <span className="wrap-anywhere font-medium">{name}</span> {!name.startsWith(kind) && <Tag>{kind}</Tag>}
              </>
            ),
          },
          { header: "State", wide: true, cell: (channel) => <State channel={channel} /> },
          { header: "Last delivery", cell: ({ lastSent }) => (lastSent ? <Time at={lastSent} /> : "Never") },
          { header: "Waiting", numeric: true, cell: ({ waiting }) => count(waiting) },
          { header: "Test", hideHeader: true, cell: ({ name }) => <TestButton channel={name} /> },
        ]}
      />
      {!hasPublicUrl && (
        <p className="text-muted text-sm">
          Set <Code>public_url</Code> for links in alerts that open on your phone.
        </p>
      )}
    </>
  );
}

function State({ channel: { status, error, failingSince } }: { channel: ChannelHealth }) {
  return (
    <>
      <Badge tone={STATES[status].tone}>{STATES[status].label}</Badge>
      {failingSince !== null && (
        <p className="wrap-anywhere mt-1 text-muted text-sm">
          Since <Time at={failingSince} />. {error}
          {status === "off" && " Nothing more is sent to it until its settings change, or a test arrives."}
        </p>
      )}
    </>
  );
}
