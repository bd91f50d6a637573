import Link from "next/link";
import { Badge } from "@/app/_components/badge";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import type { Tone } from "@/app/_components/tone";
import { count, dayName } from "@/lib/base/format";
import { standingHref } from "@/lib/model/evidence-filter";
import type { RuleStatus } from "@/lib/services/gate/standing-rules";

const STATES: Record<RuleStatus["state"], { label: string; tone: Tone }> = {
  active: { label: "In force", tone: "info" },
  used_up: { label: "Used up for today", tone: "neutral" },
  ended: { label: "Ended", tone: "neutral" },
  key_revoked: { label: "Its key was revoked", tone: "warn" },
  no_key: { label: "No such agent key", tone: "warn" },
  no_transport: { label: "Its class has no transport", tone: "warn" },
  not_addressed: { label: "Its transport is not addressed", tone: "warn" },
};

export function StandingSection({ rules, frozen }: { rules: RuleStatus[]; frozen: boolean }) {
  if (rules.length === 0) return null;
  const columns: Column<RuleStatus>[] = [
    {
      header: "Rule",
      cell: ({ name }) => (
        <Link href={standingHref(name)} prefetch={false} className="link wrap-anywhere">
          <bdi>{name}</bdi>
        </Link>
      ),
    },
    {
      header: "Allows",
      wide: true,
      cell: ({ holder, key, action_class, recipients }) => (
        <span className="wrap-anywhere">
          <bdi>{action_class}</bdi> from <bdi>{holder ?? key}</bdi> to <bdi>{recipients.join(", ")}</bdi>
        </span>
      ),
    },
    { header: "Today", numeric: true, cell: (rule) => `${count(rule.usedToday)} of ${count(rule.max_per_day)}` },
    { header: "Last day", className: "whitespace-nowrap", cell: ({ until }) => dayName(until) },
    {
      header: "State",
      cell: ({ state }) => {
        const { label, tone } = frozen && state === "active" ? { ...STATES.active, label: "Frozen" } : STATES[state];
        return <Badge tone={tone}>{label}</Badge>;
      },
    },
  ];
  return (
    <Section id="standing" title="Standing approvals" description="What may leave today without your reading it.">
      <Table label="Standing approvals" columns={columns} rows={rules} rowKey={({ name }) => name} />
    </Section>
  );
}
