import { DateTime, FixedOffsetZone, IANAZone } from "luxon";
import { type Component, type Property, propertiesOf, textsOf } from "./calendar-file";

export interface CalendarTime {
  /** The time as the file writes it, with its zone. */
  text: string;
  /** Absent for a whole day, and where the zone does not settle it. */
  at?: number;
  /** Why guests may see another time than this. */
  doubt?: string;
}

/** An RRULE as ical.js gives it. */
export type Rule = Record<string, string | number | (string | number)[] | undefined>;

export const WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/** A date or date-time of an event. `value` picks one of a property's several. */
export function calendarTime(calendar: Component, property: Property, value = property.values[0]): CalendarTime {
  // For a period, its start. ical.js pads a date that lacks VALUE=DATE with an empty time.
  const written = String([value].flat()[0]).replace(/T::$/, "");
  const wall = wallClock(written);
  if (!wall.isValid) return { text: written, doubt: "This is not a valid time." };
  if (!written.includes("T")) return { text: `${wall.toFormat("ccc d LLL yyyy")}, all day` };
  const clock = wall.toFormat("ccc d LLL yyyy, HH:mm");
  if (written.endsWith("Z")) return { text: `${clock} UTC`, at: wall.toMillis() };
  const zone = property.parameters.tzid?.toString();
  if (!zone) return { text: clock, doubt: "It has no time zone, so each guest sees this hour on their own clock." };

  const named = IANAZone.isValidZone(zone) ? wall.setZone(zone, { keepLocalTime: true }).offset : undefined;
  const defined = definedOffset(calendar, zone, wall);
  const offset = defined ?? named;
  if (offset === undefined)
    return { text: `${clock} ${zone}`, doubt: "Its time zone is not one that Dissent can work out." };
  const differs = named !== undefined && named !== offset;
  return {
    text: `${clock} ${zone} (${offsetName(offset)})`,
    at: wall.toMillis() - offset * 60_000,
    doubt: differs ? `The file redefines this zone, which is really ${offsetName(named)} then.` : undefined,
  };
}

function wallClock(written: unknown): DateTime {
  return DateTime.fromISO(String(written), { zone: "utc", locale: "en-US" });
}

function offsetName(minutes: number): string {
  return FixedOffsetZone.instance(minutes).name;
}

/**
 * The offset in minutes by the file's own VTIMEZONE, which is all there is for Outlook's names. ical.js would expand the
 * zone's rules, and an agent's rule could keep it busy for ever, so only the usual yearly form is worked out.
 */
function definedOffset(calendar: Component, zone: string, wall: DateTime): number | undefined {
  const definition = calendar.children.find((each) => each.name === "vtimezone" && textsOf(each, "tzid")[0] === zone);
  if (!definition || definition.children.flatMap((each) => each.properties).length > MOST_ZONE_LINES) return undefined;
  let latest: { onset: DateTime; offset: string } | undefined;
  for (const observance of definition.children) {
    const onsets = onsetsOf(observance, wall.year);
    const [offset] = textsOf(observance, "tzoffsetto");
    if (!onsets || !offset) return undefined;
    for (const onset of onsets) if (onset <= wall && (!latest || onset > latest.onset)) latest = { onset, offset };
  }
  const [, sign, hours, minutes] = /^([+-])(\d\d):(\d\d)/.exec(latest?.offset ?? "") ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) : undefined;
}

const MOST_ZONE_LINES = 300;

/** When an observance came into force: at its listed dates, and by its rule in this year and the last. */
function onsetsOf(observance: Component, year: number): DateTime[] | undefined {
  const start = wallClock(textsOf(observance, "dtstart")[0]);
  const listed = textsOf(observance, "rdate");
  if (!start.isValid || listed.length > MOST_ZONE_LINES) return undefined;
  const onsets = [start, ...listed.map(wallClock)];
  for (const { values } of propertiesOf(observance, "rrule")) {
    const { freq, interval = 1, bymonth, byday, until, wkst: _wkst, ...others } = values[0] as Rule;
    const [, nth, day = ""] = /^\+?(-1|[1-4])([A-Z]{2})$/.exec(String(byday)) ?? [];
    const isUsual = freq === "YEARLY" && interval === 1 && typeof bymonth === "number" && nth;
    if (!isUsual || Object.keys(others).length > 0) return undefined;
    const end = until ? wallClock(until).plus({ days: 1 }) : undefined;
    const lastYear = Math.min(year, end?.isValid ? end.year : year);
    for (const each of [lastYear - 1, lastYear]) {
      const first = start.set({ year: each, month: bymonth, day: 1 });
      const weekStart = nth === "-1" ? first.plus({ months: 1, days: -7 }) : first.plus({ weeks: Number(nth) - 1 });
      const onset = weekStart.plus({ days: (WEEKDAYS.indexOf(day) + 8 - weekStart.weekday) % 7 });
      if (onset >= start && !(end && onset > end)) onsets.push(onset);
    }
  }
  return onsets;
}
