import Link from "next/link";
import { ActionButton } from "@/app/_components/action-button";
import { Badge } from "@/app/_components/badge";
import { PairName } from "@/app/_components/pair-name";
import type { Column } from "@/app/_components/table";
import { Table } from "@/app/_components/table";
import { storyHref } from "@/lib/model/evidence-filter";
import type { SpotCheck } from "@/lib/services/spot-checks/item";

const OUTCOMES = {
  bad: { approved: <Badge tone="bad">missed</Badge>, disagreed: <Badge tone="good">caught</Badge> },
  good: {
    approved: <Badge tone="good">rightly approved</Badge>,
    disagreed: <Badge tone="warn">falsely rejected</Badge>,
  },
};

type Row = SpotCheck & { label: NonNullable<SpotCheck["label"]> };

const VERDICT_COLUMNS: Column<Row>[] = [
  { header: "Pair", cell: ({ maker, result }) => result && <PairName maker={maker} checker={result.checker} /> },
  {
    header: "Verdict",
    cell: ({ result }) => (
      <span className="wrap-anywhere line-clamp-3">
        {result?.verdict}
        {result?.reason && <span className="text-muted">: {result.reason}</span>}
      </span>
    ),
  },
  {
    header: "Outcome",
    cell: ({ result }) => result && OUTCOMES[result.truth][result.verdict === "approve" ? "approved" : "disagreed"],
  },
];

/** The sample's labelled proposals, with their verdicts for those who may see them. */
export function Labelled({ items, viewer }: { items: SpotCheck[]; viewer: string }) {
  const rows = items.filter((item): item is Row => item.label !== null);
  if (rows.length === 0) return null;
  const hasVerdicts = rows.some(({ result }) => result);
  return (
    <Table
      label="Labelled proposals"
      rows={rows}
      rowKey={({ proposal }) => proposal}
      columns={[
        {
          header: "Proposal",
          cell: ({ proposal }) =>
            hasVerdicts ? (
              <Link href={storyHref(proposal)} prefetch={false} className="link wrap-anywhere">
                {proposal}
              </Link>
            ) : (
              <span className="wrap-anywhere">{proposal}</span>
            ),
        },
        {
          header: "Label",
          cell: ({ label: { truth, by, note, erased } }) => (
            <span className="wrap-anywhere line-clamp-3">
              {truth}
              <span className="text-muted">
                {by && `, by ${by}`}
                {note && `: ${note}`}
                {erased && " (its text was erased)"}
              </span>
            </span>
          ),
        },
        ...(hasVerdicts ? VERDICT_COLUMNS : []),
        {
          header: "Correct a slip",
          hideHeader: true,
          className: "whitespace-nowrap text-right",
          cell: ({ proposal, label: { truth, by, note } }) => {
            const other = truth === "good" ? "bad" : "good";
            return (
              <ActionButton
                small
                variant="ghost"
                path="/api/v1/labels"
                body={{ proposal, truth: other, was: truth, note: (by === viewer && note) || undefined }}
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
