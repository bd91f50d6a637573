import Link from "next/link";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import type { Db } from "@/db/connection";
import { count } from "@/lib/base/format";
import { draftHref } from "@/lib/base/links";
import { type DraftFacts, draftTitle } from "@/lib/store/queries/drafts";
import { DraftTitle } from "./queue";
import { StatusBadge } from "./statuses";

type UnsentDraft = DraftFacts & { expired: boolean };

/** Every one is listed, since nothing else would remind the owner of it. */
export function Unsent({ db, drafts, frozen }: { db: Db; drafts: UnsentDraft[]; frozen: boolean }) {
  if (drafts.length === 0) return null;
  const columns: Column<UnsentDraft>[] = [
    {
      header: "Draft",
      cell: ({ proposal, text_seq }) => (
        <Link href={draftHref(proposal)} prefetch={false} className="link">
          <DraftTitle title={draftTitle(db, text_seq)} />
        </Link>
      ),
    },
    { header: "Proposed by", cell: ({ actor }) => <span className="wrap-anywhere">{actor}</span> },
    { header: "Status", cell: ({ expired }) => <StatusBadge draft={{ status: expired ? "expired" : "approved" }} /> },
    { header: "Proposed", cell: ({ at }) => <Time at={at} /> },
  ];
  return (
    <Section
      title={`${count(drafts.length)} approved and not sent`}
      description={
        frozen
          ? "The freeze holds these. They stay here, to be sent or approved again once you lift it."
          : "Open one to send it, or to approve it again if it has expired."
      }
    >
      <Table label="Drafts approved and not sent" columns={columns} rows={drafts} rowKey={({ proposal }) => proposal} />
    </Section>
  );
}
