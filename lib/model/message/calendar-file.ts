import ICAL from "ical.js";
import type { Attachment } from "./message";

/** A component of an iCalendar file, such as `vevent`. Names are in lower case. */
export interface Component {
  name: string;
  properties: Property[];
  children: Component[];
}

export interface Property {
  name: string;
  parameters: Record<string, string | string[] | undefined>;
  values: unknown[];
}

export type CalendarFile = { text: string; calendar: Component; method?: string } | { unreadable: string };

type JCal = [name: string, properties: [string, Property["parameters"], string, ...unknown[]][], children: JCal[]];

const MOST_BYTES = 256 * 1024;
const CALENDAR_NAME = /\.(?:ics|ical|icalendar|ifb|vcs)\s*$/i;

/** By its name or its first line, since mail programs go by either. */
export function isCalendar({ name, content_base64 = "" }: Attachment): boolean {
  const start = Buffer.from(content_base64.slice(0, 400), "base64").toString();
  return CALENDAR_NAME.test(name) || /^\s*BEGIN:VCALENDAR/i.test(start);
}

/** One reader serves the Inbox and the mail transport, so that only what the owner could read leaves as an invite. */
export function readCalendar({ content_base64 }: Attachment): CalendarFile {
  if (content_base64 === undefined) return { unreadable: "The agent gave only its digest." };
  const bytes = Buffer.from(content_base64, "base64");
  if (bytes.length > MOST_BYTES) return { unreadable: `It is over ${MOST_BYTES / 1024} KiB.` };
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // Programs differ on whether a lone carriage return ends a line, so one could hide a guest.
    if (/\r(?!\n)/.test(text)) return { unreadable: "It has a carriage return inside a line." };
    const parsed = ICAL.parse(text) as JCal;
    if (parsed[0] !== "vcalendar") return { unreadable: "It does not hold exactly one calendar." };
    const calendar = componentOf(parsed);
    const [method, second] = textsOf(calendar, "method");
    // The method goes into the mail's Content-Type header.
    if (second !== undefined || (method !== undefined && !/^[a-z-]{1,40}$/i.test(method))) {
      return { unreadable: "Its METHOD is not one word." };
    }
    return { text, calendar, method: method?.toUpperCase() };
  } catch {
    return { unreadable: "It is not valid iCalendar in UTF-8." };
  }
}

/** The attachment that leaves as the mail's invite. A mail has room for one, so with several there is none. */
export function inviteAmong(attachments: readonly Attachment[]): { index: number; method: string } | undefined {
  const [only, second] = attachments.filter(isCalendar);
  const file = only && !second ? readCalendar(only) : undefined;
  if (!only || !file || "unreadable" in file || !file.method) return undefined;
  return { index: attachments.indexOf(only), method: file.method };
}

export function propertiesOf({ properties }: Component, name: string): Property[] {
  return properties.filter((property) => property.name === name);
}

export function textsOf(component: Component, name: string): string[] {
  return propertiesOf(component, name).flatMap(({ values }) => values.map(String));
}

function componentOf([name, properties, children]: JCal): Component {
  return {
    name,
    properties: properties.map(([name, parameters, _type, ...values]) => ({ name, parameters, values })),
    children: children.map(componentOf),
  };
}
