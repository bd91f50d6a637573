/** An iCalendar file with one event for each list of lines. `head` holds its METHOD and time zones. */
export function calendarText(events: string[][], head = ["METHOD:REQUEST"]): string {
  const parts = events.flatMap((lines, index) => ["BEGIN:VEVENT", `UID:${index}@example.com`, ...lines, "END:VEVENT"]);
  return ["BEGIN:VCALENDAR", "VERSION:2.0", ...head, ...parts, "END:VCALENDAR", ""].join("\r\n");
}

export function attached(content: string | Buffer, name = "invite.ics") {
  return { name, content_base64: Buffer.from(content).toString("base64") };
}

export const LUNCH = [
  "SUMMARY:Lunch",
  "DTSTART;TZID=Europe/Berlin:20270709T123000",
  "DTEND;TZID=Europe/Berlin:20270709T133000",
  "LOCATION:Café Süd\\, upstairs",
  "ORGANIZER:mailto:me@example.com",
  "ATTENDEE;CN=Ann:mailto:Ann@example.com",
  "ATTENDEE;CN=Ann:mailto:other@example.org",
];
