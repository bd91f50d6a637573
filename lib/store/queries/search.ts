/** What is searched, of a row of the ledger. */
export const SEARCHED_WORDS = "concat_ws(char(10), text ->> 'reason', text ->> 'subject', text ->> 'summary')";

/**
 * A condition on `reason_search` and `events e`, for a phrase of three characters or more in any case. The index knows
 * which trigrams an event has but not where, which makes it a third of the size. So each event that it offers is read too.
 */
export function holdsPhrase(phrase: string, bind: (value: string) => string): string {
  const characters = [...phrase];
  const trigrams = new Set(characters.slice(2).map((_, start) => characters.slice(start, start + 3).join("")));
  // Quoted, so that none is read as a search operator.
  const quoted = [...trigrams].map((trigram) => `"${trigram.replaceAll('"', '""')}"`);
  return `reason_search MATCH ${bind(quoted.join(" "))}
    AND (SELECT includes_in_any_case(${SEARCHED_WORDS}, ${bind(phrase)}) FROM ledger WHERE seq = e.seq)`;
}
