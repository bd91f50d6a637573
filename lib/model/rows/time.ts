import { IANAZone } from "luxon";
import { type DateOrder, NUMERIC_DATE, orderClue } from "./date-order";
import { lostDigits, quoted } from "./values";

/** A time as its row wrote it, in epoch milliseconds. One with no zone is its wall clock, read as if in UTC. */
export interface WrittenTime {
  written: number;
  zoned: boolean;
}

export interface TimeFault {
  fault: string;
  /** It would be a time, if the order of day and month were known. */
  needsOrder?: boolean;
}

const MINUTE_MS = 60_000;
const ISO_INSTANT = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T_-]?(\d\d)(\d\d)(?:(\d\d)([.,]\d+)?)?(Z|[+-][\d:]+)?)?$/i;
const CLOCK = /(?:^|[\sT_:,]|at )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s?(?:([ap])\.?m\b\.?)?/i;
const OFFSET = /^\s*(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?!\d)(?:\s*(?:[A-Z]{3,5}\b|\(.*\)|\[.*\]))?/;
const WEEKDAY = /\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b/i;
/** The years 2000 to 2099, as a spreadsheet counts days. */
const SERIAL_DAYS = { from: 36_526, to: 73_051 };
const MONTHS = "january february march april may june july august september october november december".split(" ");
/** In hours. Those with several meanings, such as CST and IST, are left out. */
const ZONES = new Map(
  Object.entries({ z: 0, ut: 0, utc: 0, gmt: 0, cet: 1, cest: 2, eet: 2, eest: 3, jst: 9 }).concat(
    Object.entries({ edt: -4, est: -5, cdt: -5, mdt: -6, mst: -7, pdt: -7, pst: -8 }),
  ),
);

/** Reads ISO 8601, epoch seconds to nanoseconds, and the spellings of spreadsheets, mail and server logs. */
export function readTime(value: unknown, order?: DateOrder): WrittenTime | TimeFault {
  const text = typeof value === "object" ? "" : String(value).trim();
  const time = text.length > 80 ? undefined : parse(text, order);
  if (time && ("fault" in time || time.written >= 0)) return time;
  return { fault: `${quoted(value)} is not a time. Write it as 2026-07-01T09:30:00Z, or in epoch seconds` };
}

/** Gives a function from a written time to its instant. It remembers offsets, as each costs more than storing a row. */
export function instantsIn(zoneName: string): (time: WrittenTime) => number {
  const zone = IANAZone.create(zoneName);
  const offsets = new Map<number, number>();
  const offsetAt = (instant: number) => zone.offset(instant) * MINUTE_MS;
  return ({ written, zoned }) => {
    if (zoned || zoneName === "UTC") return written;
    const quarterHour = Math.floor(written / (15 * MINUTE_MS));
    let offset = offsets.get(quarterHour);
    if (offset === undefined) {
      // Where the clocks change, a repeated or skipped hour takes the offset from before the change.
      const [before, after] = [offsetAt(written - 1440 * MINUTE_MS), offsetAt(written + 1440 * MINUTE_MS)];
      const isAfter = before !== after && offsetAt(written - before) !== before && offsetAt(written - after) === after;
      offset = isAfter ? after : before;
      offsets.set(quarterHour, offset);
    }
    return written - offset;
  };
}

function parse(text: string, order?: DateOrder): WrittenTime | TimeFault | undefined {
  if (ISO_INSTANT.test(text)) return { written: Date.parse(text), zoned: true };
  const [, year, month, day, hour = "00", minute = "00", second = "00", part = "", zone = ""] =
    COMPACT.exec(text) ?? [];
  if (year) return parseSpelled(`${year}-${month}-${day} ${hour}:${minute}:${second}${part}${zone}`);
  if (/^\d+(?:[.,]\d+)?(?:e\+?\d+)?$/i.test(text)) return parseEpoch(text.replace(",", "."));
  return parseSpelled(text, order);
}

function parseEpoch(text: string): WrittenTime | TimeFault | undefined {
  if (/^\d(?:\.\d{0,6})?e/i.test(text)) return { fault: lostDigits(text) };
  const number = Number(text);
  if (number >= SERIAL_DAYS.from && number < SERIAL_DAYS.to) {
    return {
      fault: `${quoted(text)} looks like an Excel serial date. Format the column as a date, and export it again`,
    };
  }
  if (number < 1e8 || number >= 1e20) return undefined;
  // By digits, since arithmetic on a double could tip a time into the millisecond before.
  const [whole = "", fraction = ""] = (/e/i.test(text) ? String(number) : text).replace(/^0+/, "").split(".");
  // As an epoch it is from before 2002, so it is far more likely a date such as 260901093000, or .NET's ticks.
  if (whole.length % 3 === 0) return undefined;
  const digitsOfMilliseconds = 12 + (whole.length % 3);
  return { written: Number(`${whole}${fraction}000`.slice(0, digitsOfMilliseconds)), zoned: true };
}

function parseSpelled(text: string, order?: DateOrder): WrittenTime | TimeFault | undefined {
  const clock = CLOCK.exec(text);
  const { offset, rest } = takeZone(clock ? text.slice(clock.index + clock[0].length) : "");
  if (clock?.index === 0 && rest === "") {
    return {
      fault: `${quoted(text)} is a time of day alone. The column of dates is needed, and --map at=COLUMN chooses it`,
    };
  }
  const day = parseDay(`${text.slice(0, clock?.index)} ${rest}`.replace(WEEKDAY, "").replace(/^\W+/, ""), order);
  if (typeof day !== "number") return day;
  const sinceMidnight = clock ? parseClock(clock) : 0;
  return { written: day + sinceMidnight - (offset ?? 0), zoned: offset !== undefined };
}

function parseClock([, hours, minutes, seconds = "0", fraction = "", half]: RegExpExecArray): number {
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 60) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return (hour * 60 + Number(minutes)) * MINUTE_MS + Number(seconds) * 1000 + Number(`${fraction}000`.slice(0, 3));
}

function takeZone(text: string): { offset?: number; rest: string } {
  const [whole, sign, hours, minutes = "0"] = OFFSET.exec(text) ?? [];
  if (whole && Number(hours) <= 14 && Number(minutes) < 60) {
    const offset = (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
    return { offset: sign === "-" ? -offset : offset, rest: text.slice(whole.length) };
  }
  const [named = "", abbreviation = ""] = /^\s*([a-z]+)/i.exec(text) ?? [];
  const known = ZONES.get(abbreviation.toLowerCase());
  return known === undefined ? { rest: text } : { offset: known * 60 * MINUTE_MS, rest: text.slice(named.length) };
}

function parseDay(text: string, order?: DateOrder): number | TimeFault | undefined {
  const parts = text.replace(/(?<=\d)(?:st|nd|rd|th)\b/i, "").match(/[^\s,./-]+/g) ?? [];
  const [first = "", second = "", third = ""] = parts;
  if (parts.length !== 3) return undefined;
  if (/^\d{4}$/.test(first)) return midnight(first, second, third);
  if (/^\D/.test(first)) return midnight(third, first, second);
  if (order === "ymd") return midnight(first, second, third);
  if (/^\D/.test(second) || Number(first) === Number(second)) return midnight(third, second, first);
  const shown = order ?? orderClue(text);
  if (shown === "mdy") return midnight(third, first, second);
  if (shown === "dmy_or_ymd" && first !== third) {
    const fault =
      "the year has two digits, and the file does not show whether it or the day comes first. Add --date-order dmy or ymd";
    return { fault, needsOrder: true };
  }
  if (shown?.startsWith("dmy") || NUMERIC_DATE.exec(text)?.[2] === ".") return midnight(third, second, first);
  if (midnight(third, first, second) === undefined) return undefined;
  const fault = "the file does not show whether the day or the month comes first. Add --date-order dmy or mdy";
  return { fault, needsOrder: true };
}

function midnight(year: string, month: string, day: string): number | undefined {
  if (!/^(?:\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return undefined;
  const monthIndex = /^\d\d?$/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => month.length >= 3 && name.startsWith(month.toLowerCase()));
  const date = new Date(Date.UTC(Number(year) + (year.length === 2 ? 2000 : 0), monthIndex, Number(day)));
  return date.getUTCMonth() === monthIndex ? date.getTime() : undefined;
}
