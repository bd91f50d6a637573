import Link from "next/link";
import { Badge, Tag } from "@/app/_components/badge";
import { Unknown } from "@/app/_components/figures";
import { PairName } from "@/app/_components/pair-name";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { someOf, words } from "@/lib/base/format";
import { describeEvent, plainWord } from "@/lib/figures/evidence/describe";
import type { EventView } from "@/lib/figures/evidence/event-view";
import { eventHref, storyHref } from "@/lib/model/evidence-filter";

const LONGEST_DETAIL = 240;
const LONGEST_ID = 28;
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
  {
    header: "Story",
    cell: ({ data }) => <OwnStory id={data.proposal ?? data.message_id ?? data.token_id ?? data.content_hash} />,
  },
  { header: "Reason or subject", wide: true, cell: (event) => <Detail event={event} /> },
];

/** Tells apart the messages of a story that has several. */
const MESSAGE_COLUMN: Column<EventView> = {
  header: "Message",
  cell: ({ data }) => typeof data.message_id === "string" && <bdi className="wrap-anywhere">{data.message_id}</bdi>,
};

interface EventTableProps {
  events: EventView[];
  label: string;
  empty?: string;
  /** Leaves out the links to stories, for a table that is one. */
  isStory?: boolean;
}

/** Events of any type, a row each. */
export function EventTable({ events, label, empty, isStory }: EventTableProps) {
  const messages = new Set(events.flatMap(({ data }) => data.message_id ?? []));
  const inStory = messages.size > 1 ? [MESSAGE_COLUMN] : [];
  const columns = COLUMNS.flatMap((column) => (isStory && column.header === "Story" ? inStory : column));
  return <Table label={label} columns={columns} rows={events} rowKey={(event) => event.seq} empty={empty} />;
}

export function OwnStory({ id }: { id: unknown }) {
  if (typeof id !== "string") return null;
  return <StoryLink id={id}>{id.length > LONGEST_ID ? `${id.slice(0, LONGEST_ID)}…` : id}</StoryLink>;
}

export function StoryLink({ id, children = id }: { id: string; children?: string }) {
  return (
    <Link href={storyHref(id)} prefetch={false} className="link wrap-anywhere font-mono text-xs">
      {children}
    </Link>
  );
}

function Who({ event }: { event: EventView }) {
  const { maker, checker } = event.data;
  if (typeof maker === "string" && typeof checker === "string") return <PairName maker={maker} checker={checker} />;
  const { subject } = describeEvent(event);
  if (subject === null && event.type === "send")
    return <Unknown>{event.erased ? "erased" : "sender not logged"}</Unknown>;
  return subject && <bdi className="wrap-anywhere">{subject}</bdi>;
}

function Outcome({ event }: { event: EventView }) {
  const notes = event.counted.filter((mark) => !PLAIN_MARKS.includes(mark)).map(plainWord);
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
  const { recipients } = event.text ?? {};
  return (
    <>
      <bdi className="wrap-anywhere text-muted">
        {detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail}
      </bdi>
      {Array.isArray(recipients) && recipients.length > 0 && (
        <bdi className="wrap-anywhere block text-faint text-xs">to {someOf(recipients)}</bdi>
      )}
    </>
  );
}
