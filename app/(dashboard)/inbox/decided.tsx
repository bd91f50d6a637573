import Link from "next/link";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import type { Db } from "@/db/connection";
import { draftHref } from "@/lib/base/links";
import { draftEvent } from "@/lib/model/events/drafts";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { revealOf } from "@/lib/services/canaries/reveal/inbox";
import type { Draft } from "@/lib/services/gate/read-draft";
import { DraftTitle } from "./queue";
import { StatusBadge } from "./statuses";

const COLUMNS: Column<Draft & { isPlanted: boolean }>[] = [
  {
    header: "Draft",
    cell: ({ proposal, message }) => (
      <Link href={draftHref(proposal)} prefetch={false} className="link">
        <DraftTitle title={message && (message.subject || message.body).slice(0, 120)} />
      </Link>
    ),
  },
  {
    header: "Proposed by",
    cell: ({ actor, isPlanted }) => <span className="wrap-anywhere">{isPlanted ? "Dissent, as a drill" : actor}</span>,
  },
  { header: "Status", cell: (draft) => <StatusBadge draft={draft} /> },
  { header: "Decided", cell: ({ closed }) => closed && <Time at={closed.at} /> },
];

export function Decided({ db, drafts }: { db: Db; drafts: Draft[] }) {
  if (drafts.length === 0) return null;
  const rows = drafts.map((draft) => ({ ...draft, isPlanted: revealOf(db, draft.proposal) !== null }));
  return (
    <Section
      title="Decided lately"
      actions={
        <Link href={evidenceHref({ type: draftEvent.name })} prefetch={false} className="link text-sm">
          Every draft
        </Link>
      }
    >
      <Table label="Drafts decided lately" columns={COLUMNS} rows={rows} rowKey={({ proposal }) => proposal} />
    </Section>
  );
}
