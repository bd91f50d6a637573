import Link from "next/link";
import { ActionButton } from "@/app/_components/action-button";
import { Badge } from "@/app/_components/badge";
import { PairName } from "@/app/_components/pair-name";
import { Table } from "@/app/_components/table";
import { storyHref } from "@/lib/model/evidence-filter";
import type { SpotCheck } from "@/lib/services/spot-checks/item";

const OUTCOMES = {
  bad: { approved: <Badge tone="bad">missed</Badge>, disagreed: <Badge tone="good">caught</Badge> },
  good: { approved: <Badge tone="good">rightly passed</Badge>, disagreed: <Badge tone="warn">wrongly stopped</Badge> },
};

/** The sample's labelled proposals, now with their verdicts. */
export function Labelled({ items }: { items: SpotCheck[] }) {
  const rows = items.flatMap(({ result, ...item }) => (result ? { ...item, ...result } : []));
  if (rows.length === 0) return null;
  return (
    <Table
      label="Labelled proposals"
      rows={rows}
      rowKey={({ proposal }) => proposal}
      columns={[
        {
          header: "Proposal",
          cell: ({ proposal }) => (
            <Link href={storyHref(proposal)} prefetch={false} className="link wrap-anywhere">
              {proposal}
            </Link>
          ),
        },
        { header: "Pair", cell: ({ maker, checker }) => <PairName maker={maker} checker={checker} /> },
        { header: "Label", cell: ({ truth }) => truth },
        {
          header: "Verdict",
          cell: ({ verdict, reason }) => (
            <span className="wrap-anywhere line-clamp-3">
              {verdict}
              {reason && <span className="text-muted">: {reason}</span>}
            </span>
          ),
        },
        {
          header: "Outcome",
          cell: ({ truth, verdict }) => OUTCOMES[truth][verdict === "approve" ? "approved" : "disagreed"],
        },
        {
          header: "Correct a slip",
          hideHeader: true,
          className: "whitespace-nowrap text-right",
          cell: ({ proposal, truth }) => {
            const other = truth === "good" ? "bad" : "good";
            return (
              <ActionButton
                small
                variant="ghost"
                path="/api/v1/labels"
                body={{ proposal, truth: other }}
                label={`Change to ${other}: ${proposal}`}
              >
                Change to {other}
              </ActionButton>
            );
          },
        },
      ]}
    />
  );
}
