import Link from "next/link";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { draftHref } from "@/lib/base/links";
import { draftEvent } from "@/lib/model/events/drafts";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { Draft } from "@/lib/services/gate/read-draft";
import { DraftTitle } from "./queue";
import { StatusBadge } from "./statuses";

const COLUMNS: Column<Draft>[] = [
  {
    header: "Draft",
    cell: ({ proposal, message }) => (
      <Link href={draftHref(proposal)} prefetch={false} className="link">
        <DraftTitle title={message && (message.subject || message.body).slice(0, 120)} />
      </Link>
    ),
  },
  { header: "Proposed by", cell: ({ actor }) => <span className="wrap-anywhere">{actor}</span> },
  { header: "Status", cell: (draft) => <StatusBadge draft={draft} /> },
  { header: "Decided", cell: ({ closed }) => closed && <Time at={closed.at} /> },
];

export function Decided({ drafts }: { drafts: Draft[] }) {
  if (drafts.length === 0) return null;
  return (
    <Section
      title="Decided lately"
      actions={
        <Link href={evidenceHref({ type: draftEvent.name })} prefetch={false} className="link text-sm">
          Every draft
        </Link>
      }
    >
      <Table label="Drafts decided lately" columns={COLUMNS} rows={drafts} rowKey={({ proposal }) => proposal} />
    </Section>
  );
}
