import { ActionButton } from "@/app/_components/action-button";
import { Disclosure } from "@/app/_components/disclosure";
import { Unknown } from "@/app/_components/figures";
import { type Column, Table } from "@/app/_components/table";
import type { Db } from "@/db/connection";
import { counted } from "@/lib/base/format";
import { latestOfGroup, markedGroups } from "@/lib/store/queries/sends";
import { Envelope, EventLink } from "./send-parts";

/** What the owner has set aside, in auditors' sight too. */
export function MarkedGroups({ db }: { db: Db }) {
  const marked = [...markedGroups(db)];
  if (marked.length === 0) return null;
  const columns: Column<(typeof marked)[number]>[] = [
    {
      header: "Message",
      cell: ([group]) => {
        const seq = latestOfGroup(db, group);
        return seq === undefined ? <Unknown>retracted</Unknown> : <Envelope db={db} seq={seq} />;
      },
    },
    {
      header: "Marked in",
      cell: ([, seq]) => <EventLink seq={seq} />,
    },
    {
      header: "Action",
      hideHeader: true,
      cell: ([group]) => (
        <ActionButton small path="/api/v1/sends/by-hand" body={{ group, by_hand: false }}>
          Report it again
        </ActionButton>
      ),
    },
  ];
  return (
    <Disclosure summary={`${counted(marked.length, "group")} marked as written by hand`}>
      <Table label="Groups marked as written by hand" columns={columns} rows={marked} rowKey={([group]) => group} />
    </Disclosure>
  );
}
