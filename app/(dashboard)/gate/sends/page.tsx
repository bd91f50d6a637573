import type { Metadata } from "next";
import { BadAddress } from "@/app/_components/bad-address";
import { Paged } from "@/app/_components/paged";
import { PageHeader } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Tabs } from "@/app/_components/tabs";
import { Time } from "@/app/_components/time";
import type { PageProps } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { OwnStory } from "@/app/(dashboard)/evidence/event-table";
import { count, counted, spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { type Reconciled, SEND_STATES } from "@/lib/figures/gate/reconcile";
import { ByHandButton, Envelope, EventLink, STATES } from "../send-parts";
import { type GateView, gateView } from "../view";

export const metadata: Metadata = { title: "Sends" };

export default async function SendsPage(props: PageProps) {
  const viewer = await requireViewer();
  let view: GateView;
  try {
    view = await gateView(viewer, props);
  } catch (error) {
    return <BadAddress title="Sends" error={error} reset="/gate/sends" />;
  }
  const { query, context, audit } = view;
  const { sends, earlier } = audit.reconciliation;
  const inState = (state: string) => sends.filter((send) => send.state === state);
  const rows = query.group
    ? [...earlier, ...inState("unmatched")].filter(({ groupKey }) => groupKey === query.group)
    : inState(query.state);
  const columns: Column<Reconciled>[] = [
    { header: "Message", cell: ({ seq }) => <Envelope db={context.db} seq={seq} /> },
    { header: "Story", cell: ({ ids: [id], hashes: [hash] }) => <OwnStory id={id ?? hash} /> },
    { header: "When", cell: ({ at }) => <Time at={at} /> },
    { header: "Event", cell: ({ seq }) => <EventLink seq={seq} /> },
  ];
  if (rows.some(({ decision }) => decision)) {
    columns.push({ header: "Allowed in", cell: ({ decision }) => decision && <EventLink seq={decision} /> });
  } else if (query.state === "unmatched") {
    columns.push({ header: "Action", hideHeader: true, cell: ({ groupKey }) => <ByHandButton group={groupKey} /> });
  }

  return (
    <>
      <PageHeader
        back={{ href: `${href("/gate", { ...context.window })}#sends`, label: "Gate" }}
        title="Sends"
        description={
          query.group
            ? `${counted(rows.length, "message")} with the same recipients and subject went around the gate.`
            : `${spanName(context.window)}. ${STATES[query.state].meaning}`
        }
      />
      <Tabs
        label="Outcome"
        tabs={SEND_STATES.map((state) => ({
          label: `${STATES[state].label} ${count(inState(state).length)}`,
          href: href("/gate/sends", { state, ...context.window }),
          current: state === query.state && !query.group,
        }))}
      />
      <Paged rows={rows.toReversed()} page={query.page ?? 1}>
        {(shown) => <Table label="Sends" columns={columns} rows={shown} rowKey={({ seq }) => seq} empty="None." />}
      </Paged>
    </>
  );
}
