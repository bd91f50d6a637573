import { count } from "@/lib/base/format";
import type { Notification } from "@/lib/model/notification";

/** In bytes. With a title and two links, the lines stay within the 4,000 or so that each chat service takes. */
const LIMITS = { title: 250, line: 1000, lines: 2600, link: 500 };

export function chatTitle({ title }: Notification): string {
  return clip(oneLine(title), LIMITS.title);
}

/** All of a message but its title. Lines that do not fit are counted, never dropped in silence. */
export function chatBody(message: Notification): string {
  const [lines = [], ...rest] = pagesOf(message.lines);
  const more = rest.length > 0 ? [`… and ${count(rest.flat().length)} more.`] : [];
  // A link that is cut leads nowhere. The page behind the other one has it too.
  const evidence = Buffer.byteLength(message.evidence ?? "") <= LIMITS.link ? message.evidence : undefined;
  return plainBody({ ...message, lines: [...lines, ...more], evidence });
}

export function plainBody({ lines, verbatim, link, evidence }: Notification): string {
  return [
    ...lines.map(oneLine),
    ...(verbatim ? ["", verbatim] : []),
    ...(evidence ? [`Evidence: ${evidence}`] : []),
    link,
  ].join("\n");
}

/** A long message as several that each fit. */
export function splitForChat(message: Notification): Notification[] {
  const pages = pagesOf(message.lines);
  if (pages.length === 1) return [message];
  return pages.map((lines, index) => ({
    ...message,
    id: `${message.id}_${index + 1}`,
    title: `${message.title} (${index + 1} of ${pages.length})`,
    lines,
  }));
}

/** A name from a log must not start a line of its own, or turn the text around. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ");
}

function pagesOf(lines: string[]): string[][] {
  const pages: string[][] = [[]];
  let size = 0;
  for (const line of lines.map((text) => clip(oneLine(text), LIMITS.line))) {
    const bytes = Buffer.byteLength(line) + 1;
    if (size + bytes > LIMITS.lines) {
      pages.push([]);
      size = 0;
    }
    pages.at(-1)?.push(line);
    size += bytes;
  }
  return pages;
}

function clip(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - Buffer.byteLength("…")));
  return `${text.slice(0, read)}…`;
}
