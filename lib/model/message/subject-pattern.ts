const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];

function anyWordOf(words: string[]): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${[...new Set(words)].join("|")})(?!\\p{L})\\.?`, "giu");
}

function calendarNames(languages: string[], length: "long" | "short"): string[] {
  // The first days of 2026's months fall on every day of the week.
  const days = Array.from({ length: 12 }, (_, month) => Date.UTC(2026, month));
  return languages.flatMap((language) =>
    [{ month: length }, { weekday: length }].flatMap((part) => {
      const format = new Intl.DateTimeFormat(language, { ...part, timeZone: "UTC" });
      return days.map((day) => format.format(day).replaceAll(".", ""));
    }),
  );
}

/** Made on first use, since loading the calendars would slow the start of every command. */
let names: { long: RegExp; short: RegExp } | undefined;

const HEX_ID = /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{7,64})\b/gi;
const NUMBER_ENDING = /(?<=\d)(?:st|nd|rd|th| ?[ap]m)\b/gi;

export function withoutDigits(subject: string): string {
  return subject.replace(/\p{Nd}/gu, "");
}

/** A subject without what a script changes from run to run: numbers, dates and hexadecimal ids. */
export function subjectPattern(subject: string): string {
  names ??= {
    long: anyWordOf(calendarNames(LANGUAGES, "long")),
    short: anyWordOf([...calendarNames(["en", "de", "fr"], "short"), "Sept"]),
  };
  const undated = subject.replace(HEX_ID, "").replace(NUMBER_ENDING, "").replace(names.long, "");
  // Short names such as "sun" and "mar" are also ordinary words, so they count only where there is a number.
  return withoutDigits(/\d/.test(subject) ? undated.replace(names.short, "") : undated);
}
