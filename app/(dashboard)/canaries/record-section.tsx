import Link from "next/link";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { OwnerOnly } from "@/app/_components/viewer";
import { requireViewer } from "@/app/_server/viewer";
import { checkCommitments } from "@/lib/figures/canaries/check-commitments";
import { canaryEvent, commitmentEvent, promotionEvent, withdrawalEvent } from "@/lib/model/events/canaries";
import { eventHref, evidenceHref } from "@/lib/model/evidence-filter";
import { readEvents } from "@/lib/store/queries/events";
import { PromoteForm } from "./forms";

const SHOWN = 20;

/** What keeps the figures honest: the commitments, and each change that the owner made to the canaries. */
export async function RecordSection() {
  const { store, now } = await requireViewer();
  const { revealed, overdue, unmatched } = checkCommitments(store.db, now);
  const latest = { newestFirst: true, limit: SHOWN };
  const changes = [
    ...readEvents(store.db, withdrawalEvent, latest).map((event) => ({
      ...event,
      what: `Withdrew ${event.data.name ?? event.data.item}`,
    })),
    ...readEvents(store.db, promotionEvent, latest).map((event) => ({
      ...event,
      what: `Made a canary of ${event.data.made_from}`,
    })),
  ]
    .sort((a, b) => b.seq - a.seq)
    .slice(0, SHOWN);

  return (
    <Section
      title="On the record"
      description={
        <>
          Each canary is{" "}
          <Link href={evidenceHref({ type: commitmentEvent.name })} prefetch={false} className="link">
            recorded
          </Link>{" "}
          before a checker sees it, so a miss cannot be dropped afterwards. Revealed so far:{" "}
          <CountLink count={revealed} href={evidenceHref({ type: canaryEvent.name })} />.{" "}
          {overdue.length + unmatched.length > 0
            ? "Some do not match their record, or are overdue."
            : revealed > 0 && "Each matches its record, and none is overdue."}
        </>
      }
    >
      {changes.length > 0 && (
        <Table<(typeof changes)[number]>
          label="The latest withdrawals and promotions"
          rows={changes}
          rowKey={({ seq }) => seq}
          columns={[
            { header: "Change", cell: ({ what }) => what },
            { header: "Reason", wide: true, cell: ({ text }) => text?.reason ?? "Erased" },
            {
              header: "When",
              cell: ({ seq, at }) => (
                <Link href={eventHref(seq)} prefetch={false} className="link">
                  <Time at={at} />
                </Link>
              ),
            },
          ]}
        />
      )}
      <OwnerOnly>
        <Disclosure summary="Make a canary of a real miss">
          <PromoteForm />
        </Disclosure>
      </OwnerOnly>
    </Section>
  );
}
