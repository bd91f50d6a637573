import { Badge } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Definition, Definitions } from "@/app/_components/definitions";
import { Disclosure } from "@/app/_components/disclosure";
import { Time } from "@/app/_components/time";
import { counted } from "@/lib/base/format";
import type { CalendarTime } from "@/lib/model/message/calendar-time";
import { type InviteEvent, type Person, readInvite } from "@/lib/model/message/invite";
import type { Attachment } from "@/lib/model/message/message";
import { ExactText } from "./exact-text";

const METHODS = new Map([
  ["REQUEST", "Calendar invite"],
  ["CANCEL", "Calendar cancellation"],
  ["REPLY", "Answer to a calendar invite"],
  ["COUNTER", "Proposed change to a calendar invite"],
]);

interface InviteViewProps {
  attachment: Attachment;
  /** The message's recipients and sender. */
  parties: string[];
  /** It is the message's only calendar file. */
  isAlone: boolean;
}

/** What a calendar file says, so that the owner need not download it to know what they approve. */
export function InviteView({ attachment, parties, isAlone }: InviteViewProps) {
  const invite = readInvite(attachment, parties);
  const name = <ExactText text={attachment.name} />;
  if ("unreadable" in invite) {
    return (
      <div className="p-4">
        <Callout tone="warn" title={<>The calendar file {name} cannot be read</>}>
          {invite.unreadable} Its time and guests are unknown, and a recipient's calendar may still open it.
        </Callout>
      </div>
    );
  }
  const { method, events, eventCount, strangers, cautions, text } = invite;
  return (
    <div className="flex flex-col gap-3 overflow-hidden p-4">
      <div>
        <h3 className="font-semibold">
          {METHODS.get(method ?? "") ?? (method ? `Calendar file (${method})` : "Calendar file")}
          {eventCount > 1 && `, with ${counted(eventCount, "event")}`}
        </h3>
        <p className="text-muted text-sm">
          Read from {name}.{!method && " It has no METHOD, so it leaves as a file to import and not as an invite."}
          {method && !isAlone && " A mail holds one invite, so each of its calendar files leaves as a plain file."}
        </p>
      </div>
      {strangers.length > 0 && (
        <Callout tone="warn" title="It names people who neither send nor get this message">
          <ExactText text={strangers.join(", ")} />
        </Callout>
      )}
      {cautions.map((caution) => (
        <Callout key={caution} tone="warn">
          <ExactText text={caution} />
        </Callout>
      ))}
      {events.map((event, index) => (
        <div key={index} className="rounded-lg border p-3">
          <EventView event={event} />
        </div>
      ))}
      <Disclosure summary="The calendar file's exact text">
        <div className="font-mono text-xs/5">
          <ExactText text={text} />
        </div>
      </Disclosure>
    </div>
  );
}

function EventView({ event }: { event: InviteEvent }) {
  const { title, cancelled, start, end, lasts, replaces, repeats, places, links, description } = event;
  return (
    <Definitions>
      <Definition term="Event">
        <span className="font-semibold">
          <ExactText text={title || "No title"} />
        </span>{" "}
        {cancelled && <Badge tone="warn">Cancelled</Badge>}
      </Definition>
      <When term="Starts" time={start ?? { text: "No time given" }} />
      <When term="Ends" time={end} />
      <Lines term="Lasts" lines={[lasts]} />
      <When term="In place of" time={replaces} />
      <Lines term="Repeats" lines={repeats} />
      <Lines term="Place" lines={places.length > 0 ? places : ["None given"]} />
      <People term="Answers go to" people={event.organizers} />
      <People term="Guests" people={event.guests} />
      <Lines term="Link" lines={links} />
      <Lines term="Description" lines={[description]} />
    </Definitions>
  );
}

function When({ term, time }: { term: string; time?: CalendarTime }) {
  if (!time) return null;
  return (
    <Definition term={term}>
      <ExactText text={time.text} />
      {time.at !== undefined && (
        <div className="text-muted text-sm">
          In your time zone: <Time at={time.at} />
        </div>
      )}
      {time.doubt && <div className="text-sm text-warn">{time.doubt}</div>}
    </Definition>
  );
}

function Lines({ term, lines }: { term: string; lines: (string | undefined)[] }) {
  if (!lines.some(Boolean)) return null;
  return (
    <Definition term={term}>
      <ExactText text={lines.join("\n")} />
    </Definition>
  );
}

function People({ term, people }: { term: string; people: Person[] }) {
  if (people.length === 0) return null;
  return (
    <Definition term={people.length > 1 ? `${term} (${people.length})` : term}>
      {people.map(({ address, name, isStranger }, index) => (
        <div key={index}>
          <span className="font-mono text-sm">
            <ExactText text={address} />
          </span>{" "}
          {name && name !== address && (
            <span className="text-muted text-sm">
              named <ExactText text={name} />{" "}
            </span>
          )}
          {isStranger && <Badge tone="warn">Not a recipient</Badge>}
        </div>
      ))}
    </Definition>
  );
}
