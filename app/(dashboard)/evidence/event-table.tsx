import Link from "next/link";
import { Badge, Tag } from "@/app/_components/badge";
import { Unknown } from "@/app/_components/figures";
import { PairName } from "@/app/_components/pair-name";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { words } from "@/lib/base/format";
import { describeEvent } from "@/lib/figures/evidence/describe";
import type { EventView } from "@/lib/figures/evidence/event-view";
import { eventHref, storyHref } from "@/lib/model/evidence-filter";

const LONGEST_DETAIL = 240;
/** These only repeat the verdict. */
const PLAIN_MARKS = ["approved", "disagreed", "undecided"];

const COLUMNS: Column<EventView>[] = [
  {
    header: "Event",
    className: "whitespace-nowrap",
    cell: (event) => (
      <>
        <Link href={eventHref(event.seq)} prefetch={false} className="link">
          #{event.seq}
        </Link>{" "}
        <Tag>{words(event.type)}</Tag> {event.retracted && <Badge tone="warn">Retracted</Badge>}
        {event.held && <Badge tone="warn">Held</Badge>}
      </>
    ),
  },
  { header: "When", cell: (event) => <Time at={event.at} /> },
  { header: "Who", cell: (event) => <Who event={event} /> },
  { header: "Outcome", cell: (event) => <Outcome event={event} /> },
  { header: "Proposal", cell: ({ data }) => typeof data.proposal === "string" && <StoryLink id={data.proposal} /> },
  { header: "Reason", wide: true, cell: (event) => <Detail event={event} /> },
];

/** Events of any type, a row each. */
export function EventTable({ events, label, empty }: { events: EventView[]; label: string; empty?: string }) {
  return <Table label={label} columns={COLUMNS} rows={events} rowKey={(event) => event.seq} empty={empty} />;
}

export function StoryLink({ id }: { id: string }) {
  return (
    <Link href={storyHref(id)} prefetch={false} className="link wrap-anywhere font-mono text-xs">
      {id}
    </Link>
  );
}

function Who({ event }: { event: EventView }) {
  const { maker, checker } = event.data;
  if (typeof maker === "string" && typeof checker === "string") return <PairName maker={maker} checker={checker} />;
  return <bdi className="wrap-anywhere">{describeEvent(event).subject}</bdi>;
}

function Outcome({ event }: { event: EventView }) {
  const notes = event.counted.filter((mark) => !PLAIN_MARKS.includes(mark)).map(words);
  return (
    <>
      {describeEvent(event).outcome}
      {notes.length > 0 && <span className="block text-faint text-xs">{notes.join(", ")}</span>}
    </>
  );
}

function Detail({ event }: { event: EventView }) {
  const { detail } = describeEvent(event);
  if (detail === null) return event.erased ? <Unknown>erased</Unknown> : null;
  return (
    <bdi className="wrap-anywhere text-muted">
      {detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail}
    </bdi>
  );
}
