const RETIRED =
  /.{0,40}\b(decoys?|mutants?|corroborated|unsettled|refuted|stints?|disagreed|disagreements|not checkable|diagnosis|seats?|effective checkers|tokens of dissent)\b.{0,40}/gi;

/** Each use of a word that newcomers misread, with what stands around it. Only JSON and the config keep such names. */
export function retiredWords(text: string): string[] {
  return text.match(RETIRED) ?? [];
}
