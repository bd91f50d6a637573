import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { attached, calendarText, LUNCH } from "@/test/support/invites";
import { inviteAmong, isCalendar } from "./calendar-file";
import { readInvite } from "./invite";

const PARTIES = ["Ann <ann@example.com>", "me@example.com"];
const read = (events: string[][], head?: string[]) => readInvite(attached(calendarText(events, head)), PARTIES);

function zone(name: string, rule = "FREQ=YEARLY;INTERVAL=1;BYDAY=2SU;BYMONTH=3") {
  return `BEGIN:VTIMEZONE TZID:${name} BEGIN:STANDARD DTSTART:16010101T020000 TZOFFSETFROM:-0400 TZOFFSETTO:-0500
    RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11 END:STANDARD BEGIN:DAYLIGHT DTSTART:16010101T020000 TZOFFSETFROM:-0500
    TZOFFSETTO:-0400 RRULE:${rule} END:DAYLIGHT END:VTIMEZONE`.split(/\s+/);
}

test("an invite gives its time with its zone, its place, and the guests who do not get it", () => {
  expect(read([LUNCH])).toMatchObject({
    method: "REQUEST",
    strangers: ["other@example.org"],
    cautions: [],
    events: [
      {
        start: { text: "Fri 9 Jul 2027, 12:30 Europe/Berlin (UTC+2)", at: Date.parse("2027-07-09T10:30Z") },
        places: ["Café Süd, upstairs"],
        guests: [{ isStranger: false }, { isStranger: true }],
      },
    ],
  });
});

test("a zone that only the file defines agrees with the time zone database on every day of a year", () => {
  for (let day = 0; day < 365; day++) {
    const noon = DateTime.fromISO("2027-01-01T12:00", { zone: "America/New_York" }).plus({ days: day });
    const { events } = read([[`DTSTART;TZID=Eastern:${noon.toFormat("yyyyMMdd'T'HHmmss")}`]], zone("Eastern"));
    expect(events[0].start.at).toBe(noon.toMillis());
  }
});

test.each([
  ["DTSTART:20270709T123000Z", [], { text: "Fri 9 Jul 2027, 12:30 UTC" }],
  ["DTSTART;VALUE=DATE:20270709", [], { text: "Fri 9 Jul 2027, all day" }],
  ["DTSTART:20270709", [], { text: "Fri 9 Jul 2027, all day" }],
  ["DTSTART:20270709T123000", [], { doubt: expect.stringContaining("no time zone") }],
  ["DTSTART:20271309T123000Z", [], { doubt: expect.stringContaining("not a valid") }],
  ["DTSTART;TZID=Nowhere:20270709T123000", [], { doubt: expect.stringContaining("work out") }],
  ["DTSTART;TZID=Odd:20270709T123000", zone("Odd", "FREQ=SECONDLY"), { doubt: expect.stringContaining("work out") }],
  ["DTSTART;TZID=Europe/Berlin:20270709T123000", zone("Europe/Berlin"), { doubt: expect.stringContaining("UTC+2") }],
])("the start %s", (line, head, start) => {
  expect(read([[line]], head).events[0].start).toMatchObject(start);
});

test.each([
  ["RRULE:FREQ=DAILY", "Every day, with no end"],
  ["RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,WE;COUNT=10", "Every 2 weeks on Monday, Wednesday, 10 times"],
  ["RRULE:FREQ=MONTHLY;BYDAY=-1FR;UNTIL=20271231T000000Z", "Every month on the last Friday, until 31 Dec 2027"],
  ["RRULE:FREQ=MONTHLY;BYMONTHDAY=1,15", "Every month, BYMONTHDAY=1,15, with no end"],
  ["RDATE:20270801T090000Z", "Also on Sun 1 Aug 2027, 09:00 UTC"],
  ["EXDATE;VALUE=DATE:20270801", "Except on Sun 1 Aug 2027, all day"],
])("%s in words", (line, words) => {
  expect(read([[...LUNCH, line]]).events[0].repeats).toEqual([words]);
});

test("whole days end on the last that they cover", () => {
  expect(read([["DTEND;VALUE=DATE:20270711"]]).events[0].end.text).toBe("Sat 10 Jul 2027, all day");
});

test("a cancellation is one by its method or its status", () => {
  const [first, second] = read([LUNCH, [...LUNCH, "STATUS:CANCELLED"]]).events;
  expect([first, second, ...read([LUNCH], ["METHOD:CANCEL"]).events].map((each) => each.cancelled)).toEqual([
    false,
    true,
    true,
  ]);
});

test("what is not shown is said, and a stranger is found wherever the file names one", () => {
  const alarm = ["BEGIN:VALARM", "ACTION:EMAIL", "ATTENDEE:mailto:alarm@example.org", "END:VALARM"];
  const last = ["DTSTART:20270101T000000Z", "DTSTART:20280101T000000Z", "ORGANIZER:mailto:host@example.org", ...alarm];
  const invite = read([...Array(10).fill([]), last], ["BEGIN:VTODO", "END:VTODO"]);
  expect(invite).toMatchObject({ eventCount: 11, strangers: ["host@example.org", "alarm@example.org"] });
  expect(invite.cautions.join(" ")).toMatch(/first 10 events.*VTODO.*DTSTART twice.*sends mail/);
});

test.each([
  ["empty", ""],
  ["prose", "Lunch on Friday"],
  ["cut short", calendarText([LUNCH]).slice(0, -20)],
  ["two calendars", calendarText([LUNCH]).repeat(2)],
  ["Latin-1", Buffer.from(calendarText([LUNCH]), "latin1")],
  ["a hidden line", calendarText([["X-A:b\rATTENDEE:mailto:other@example.org"]])],
  ["a method that would add to the header", calendarText([LUNCH], ["METHOD:REQUEST\\nBcc: other@example.org"])],
  ["too large", calendarText([[`X-A:${"a".repeat(300_000)}`]])],
])("a file that is %s is unreadable, and no invite", (_what, content) => {
  expect(readInvite(attached(content), PARTIES)).toEqual({ unreadable: expect.any(String) });
  expect(inviteAmong([attached(content)])).toBeUndefined();
});

test("a calendar is known by its content too, and is an invite only when alone and with a method", () => {
  const [invite, notes] = [attached(calendarText([LUNCH]), "lunch.txt"), attached("Notes", "notes.txt")];
  expect([invite, notes].map(isCalendar)).toEqual([true, false]);
  expect(inviteAmong([notes, invite])).toEqual({ index: 1, method: "REQUEST" });
  expect(inviteAmong([invite, invite])).toBeUndefined();
  expect(inviteAmong([attached(calendarText([LUNCH], []))])).toBeUndefined();
});
