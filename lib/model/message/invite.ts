import { DateTime, Duration, Info } from "luxon";
import { counted } from "@/lib/base/format";
import { bareAddress } from "@/lib/outbound/mail-address";
import { type Component, isCalendar, type Property, propertiesOf, readCalendar, textsOf } from "./calendar-file";
import { type CalendarTime, calendarTime, type Rule, WEEKDAYS } from "./calendar-time";
import type { Attachment } from "./message";

export interface Person {
  address: string;
  name?: string;
  /** Neither a recipient of the message nor its sender. */
  isStranger: boolean;
}

export interface InviteEvent {
  title: string;
  cancelled: boolean;
  start?: CalendarTime;
  end?: CalendarTime;
  lasts?: string;
  /** The one date of a series that this event replaces. */
  replaces?: CalendarTime;
  repeats: string[];
  places: string[];
  links: string[];
  description: string;
  organizers: Person[];
  guests: Person[];
}

export interface Invite {
  method?: string;
  /** The first few of `eventCount`. */
  events: InviteEvent[];
  eventCount: number;
  /** Everyone whom any part of the file lists as a guest or organizer, and who is a stranger to the message. */
  strangers: string[];
  /** What the file holds and `events` does not show. */
  cautions: string[];
  text: string;
}

const MOST_EVENTS = 10;
const MOST_DATES = 10;
const ONCE_ONLY = ["dtstart", "dtend", "duration", "summary", "recurrence-id", "status"];

/** What a calendar file would put in its recipients' calendars. `parties` are the message's recipients and sender. */
export function readInvite(attachment: Attachment, parties: readonly string[]): Invite | { unreadable: string } {
  const file = readCalendar(attachment);
  if ("unreadable" in file) return file;
  const { calendar, method, text } = file;
  const addressed = new Set(parties.map((party) => bareAddress(party).toLowerCase()));
  const personOf = (property: Property): Person => {
    const address = addressOf(property);
    return { address, name: property.parameters.cn?.toString(), isStranger: !addressed.has(address.toLowerCase()) };
  };
  const all = calendar.children.filter(({ name }) => name === "vevent");
  const events = all.slice(0, MOST_EVENTS).map((event) => eventOf(calendar, event, personOf, method));
  const strangers = peopleIn(calendar)
    .map(personOf)
    .filter(({ isStranger }) => isStranger)
    .map(({ address }) => address);
  const cautions = cautionsOf(calendar, all);
  return { method, events, eventCount: all.length, strangers: [...new Set(strangers)], cautions, text };
}

/** Every organizer and guest in a message's calendar files, or null if one of the files cannot be read. */
export function everyoneInvited(attachments: readonly Attachment[]): string[] | null {
  const people: string[] = [];
  for (const file of attachments.filter(isCalendar).map(readCalendar)) {
    if ("unreadable" in file) return null;
    people.push(...peopleIn(file.calendar).map(addressOf));
  }
  return people;
}

function peopleIn(calendar: Component): Property[] {
  return withDescendants(calendar).flatMap((part) =>
    ["organizer", "attendee"].flatMap((role) => propertiesOf(part, role)),
  );
}

function addressOf({ values }: Property): string {
  return String(values[0]).replace(/^mailto:/i, "");
}

function eventOf(
  calendar: Component,
  event: Component,
  personOf: (property: Property) => Person,
  method?: string,
): InviteEvent {
  const time = (name: string) => {
    const [property] = propertiesOf(event, name);
    return property && calendarTime(calendar, property);
  };
  const dates = (lead: string, name: string) => {
    const all = propertiesOf(event, name).flatMap((property) => property.values.map((value) => ({ property, value })));
    const shown = all.slice(0, MOST_DATES).map(({ property, value }) => calendarTime(calendar, property, value).text);
    const more = all.length > shown.length ? `, and ${all.length - shown.length} more` : "";
    return all.length > 0 ? [`${lead} ${shown.join("; ")}${more}`] : [];
  };
  const [start, end] = [time("dtstart"), time("dtend")];
  const [duration] = textsOf(event, "duration");
  const rules = propertiesOf(event, "rrule").map(({ values }) => ruleInWords(values[0] as Rule));
  return {
    title: textsOf(event, "summary").join(" / "),
    cancelled: method === "CANCEL" || textsOf(event, "status").some((status) => status.toUpperCase() === "CANCELLED"),
    start,
    end: end && lastDayOf(event, end),
    lasts: duration && durationInWords(duration),
    replaces: time("recurrence-id"),
    repeats: [...rules, ...dates("Also on", "rdate"), ...dates("Except on", "exdate")],
    places: textsOf(event, "location").filter(Boolean),
    links: [...textsOf(event, "url"), ...textsOf(event, "conference")],
    description: textsOf(event, "description").join("\n"),
    organizers: propertiesOf(event, "organizer").map(personOf),
    guests: propertiesOf(event, "attendee").map(personOf),
  };
}

/** An event of whole days gives as its end the first day that it does not cover. */
function lastDayOf(event: Component, end: CalendarTime): CalendarTime {
  const day = DateTime.fromFormat(textsOf(event, "dtend")[0]?.replace(/T::$/, "") ?? "", "yyyy-MM-dd", { zone: "utc" });
  return day.isValid
    ? { text: `${day.minus({ days: 1 }).toFormat("ccc d LLL yyyy", { locale: "en-US" })}, all day` }
    : end;
}

function durationInWords(written: string): string {
  const duration = Duration.fromISO(written, { locale: "en-US" });
  return duration.isValid ? duration.toHuman() : written;
}

const UNITS: Record<string, string> = {
  SECONDLY: "second",
  MINUTELY: "minute",
  HOURLY: "hour",
  DAILY: "day",
  WEEKLY: "week",
  MONTHLY: "month",
  YEARLY: "year",
};
const ORDINALS: Record<string, string> = { 1: "first", 2: "second", 3: "third", 4: "fourth", "-1": "last" };

/** A part of the rule that has no wording here is given as it is written. */
function ruleInWords({ freq, interval = 1, byday = [], count, until, wkst: _wkst, ...others }: Rule): string {
  const unit = UNITS[String(freq)] ?? "unknown period";
  const days = [byday].flat().map((written) => {
    const [, nth, day = ""] = /^\+?(-1|[1-4])?([A-Z]{2})$/.exec(String(written)) ?? [];
    const name = Info.weekdays("long", { locale: "en-US" })[WEEKDAYS.indexOf(day)] ?? written;
    return nth ? `the ${ORDINALS[nth]} ${name}` : name;
  });
  const last = DateTime.fromISO(String(until), { zone: "utc", locale: "en-US" });
  const limits = [
    ...(count ? [counted(Number(count), "time")] : []),
    ...(until ? [`until ${last.isValid ? last.toFormat("d LLL yyyy") : until}`] : []),
  ];
  const every = `Every ${interval === 1 ? unit : counted(Number(interval), unit)}`;
  return [
    days.length > 0 ? `${every} on ${days.join(", ")}` : every,
    ...Object.entries(others).map(([part, value]) => `${part.toUpperCase()}=${value}`),
    ...(limits.length > 0 ? limits : ["with no end"]),
  ].join(", ");
}

function cautionsOf(calendar: Component, events: Component[]): string[] {
  const parts = withDescendants(calendar);
  const expected = new Set([calendar, ...events]);
  const isOrdinary = (part: Component) =>
    expected.has(part) || ["vtimezone", "standard", "daylight", "valarm"].includes(part.name);
  const others = new Set(parts.filter((part) => !isOrdinary(part)).map(({ name }) => name.toUpperCase()));
  const twice = ONCE_ONLY.filter((name) => events.some((event) => propertiesOf(event, name).length > 1));
  const has = (name: string) => parts.some((part) => propertiesOf(part, name).length > 0);
  const mailsAlarm = parts.some((part) => textsOf(part, "action").some((action) => /^email$/i.test(action)));
  return [
    events.length === 0 && "It holds no event.",
    events.length > MOST_EVENTS && `Only the first ${MOST_EVENTS} events are shown.`,
    others.size > 0 && `It also holds parts that are not shown: ${[...others].join(", ")}.`,
    twice.length > 0 && `An event gives ${twice.join(" and ").toUpperCase()} twice, and calendars may take either.`,
    has("attach") && "It carries or links to a file of its own.",
    has("x-alt-desc") && "It has a second description, which Outlook shows in place of the first.",
    mailsAlarm && "It has a reminder that sends mail.",
  ].filter((caution) => caution !== false);
}

function withDescendants(component: Component): Component[] {
  return [component, ...component.children.flatMap(withDescendants)];
}
