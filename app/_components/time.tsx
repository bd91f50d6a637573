"use client";

import { useViewer } from "./viewer";

const formats = new Map<string, Intl.DateTimeFormat>();

/** An instant (epoch milliseconds or ISO 8601) in the configured zone, as "3 Oct 2026, 14:05". */
export function Time({ at, seconds }: { at: number | string; seconds?: boolean }) {
  const { zone } = useViewer();
  const date = new Date(at);
  // Built from parts, since Node and browsers punctuate the same locale differently.
  const part = Object.fromEntries(
    formatFor(zone)
      .formatToParts(date)
      .map(({ type, value }) => [type, value]),
  );
  return (
    <time dateTime={date.toISOString()} title={`${date.toISOString()}, shown in ${zone}`} className="whitespace-nowrap">
      {`${part.day} ${part.month} ${part.year}, ${part.hour}:${part.minute}${seconds ? `:${part.second}` : ""}`}
    </time>
  );
}

function formatFor(zone: string): Intl.DateTimeFormat {
  const format =
    formats.get(zone) ??
    new Intl.DateTimeFormat("en-US", { timeZone: zone, dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
  formats.set(zone, format);
  return format;
}
