export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What one date shows of its log's order. */
export const ORDER_CLUES = ["dmy", "mdy", "dmy_or_ymd", "year_last"] as const;
export type OrderClue = (typeof ORDER_CLUES)[number];

export const NUMERIC_DATE = /^(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)/;

export function orderClue(value: unknown): OrderClue | undefined {
  const [, first, , second, third] = (typeof value === "string" && NUMERIC_DATE.exec(value.trim())) || [];
  if (third === undefined) return undefined;
  const isShortYear = third.length === 2;
  if (Number(second) > 12) return Number(first) > 12 ? undefined : "mdy";
  if (Number(first) > 12) return isShortYear && Number(third) <= 31 ? "dmy_or_ymd" : "dmy";
  // No log of an AI agent is from 2012 or before.
  return isShortYear ? "year_last" : undefined;
}

/** The order that a log's dates prove between them. Nothing where they leave it open, or contradict each other. */
export function orderShownBy(clues: ReadonlySet<OrderClue | undefined>): DateOrder | undefined {
  if (clues.has("mdy")) return clues.has("dmy") || clues.has("dmy_or_ymd") ? undefined : "mdy";
  return clues.has("dmy") || (clues.has("dmy_or_ymd") && clues.has("year_last")) ? "dmy" : undefined;
}

export function addClues(clues: Set<OrderClue>, { at, expires }: Record<string, unknown>): void {
  for (const clue of [orderClue(at), orderClue(expires)]) if (clue) clues.add(clue);
}
