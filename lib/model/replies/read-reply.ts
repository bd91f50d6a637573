import { isDisagreement, type Verdict } from "@/lib/model/events/verdicts";
import { parseObject, splitJson, valueAt } from "./json";
import { withoutThinking } from "./own-text";
import { type ProseRules, RANK, type Statement, statementsIn } from "./prose";
import { side, USUAL_WORDS, vocabularyOf, wholeWord } from "./vocabulary";

export interface ReplyRules extends ProseRules {
  /** Where a JSON reply holds its verdict, as a dotted path. */
  field?: string;
}

/** A verdict with the judge's reason, or why there is none. */
export type Reading = { verdict: Verdict; reason?: string } | { verdict?: undefined; why: string };

const USUAL_FIELDS = ["final_verdict", "verdict", "decision"];
const FENCED = /^```(?:[\w-]*\n)?((?:[^`]|`(?!``)){1,4000})```$/;

/** The verdict in a judge's reply, or undefined where it is unclear. `words` gives our word for each of the user's. */
export function verdictInReply(text: string, words?: Record<string, string>): Verdict | undefined {
  const vocabulary = words ? vocabularyOf(Object.entries(words), USUAL_WORDS) : USUAL_WORDS;
  return readReply(text, { vocabulary }).verdict;
}

/** Reads a judge's reply, in time linear in its length. Whatever is not plainly one verdict is given none. */
export function readReply(reply: string, rules: ReplyRules): Reading {
  const whole = reply.replace(/\r\n?/g, "\n").trim();
  if (!whole) return { why: "The reply was empty." };
  // A JSON reply may mention a thinking tag in its reason, so it is tried before any thinking is taken out.
  const said = parseObject(whole) ? whole : withoutThinking(whole).trim();
  if (!said) return { why: "The reply has thinking, but no answer." };
  const text = FENCED.exec(said)?.[1]?.trim() ?? said;

  const alone = wholeWord(text, rules.vocabulary);
  if (alone) return { verdict: alone.verdict };
  const object = parseObject(text);
  if (object) return readObject(object, rules) ?? missingField(rules);

  const parts = splitJson(text);
  if (!parts) return { why: "The reply is not whole, valid JSON." };
  const inObjects = parts.objects.flatMap(({ value, endsReply }) => {
    const reading = readObject(value, rules);
    return reading ? [{ verdict: reading.verdict, rank: endsReply ? RANK.verdict : RANK.bare, reading }] : [];
  });
  const reading = weigh([...statementsIn(parts.prose, rules), ...inObjects]);
  if (!reading.verdict) return reading;
  return inObjects.findLast(({ verdict }) => verdict === reading.verdict)?.reading ?? { ...reading, reason: text };
}

/** Undefined where the object has no verdict field, and so is not an answer. */
function readObject(object: object, rules: ReplyRules): Reading | undefined {
  const fields = rules.field ? [rules.field] : USUAL_FIELDS;
  const value = fields.map((field) => valueAt(object, field)).find((found) => found !== undefined);
  if (value === undefined) return undefined;
  if (rules.field !== "error" && reportsError(valueAt(object, "error"))) return { why: "The reply reports an error." };
  const text = typeof value === "object" ? "" : String(value).trim();
  const verdict = wholeWord(text, rules.vocabulary)?.verdict ?? weigh(statementsIn(text, rules)).verdict;
  const reason = valueAt(object, "reason");
  return verdict ? { verdict, reason: typeof reason === "string" ? reason : undefined } : missingField(rules);
}

function reportsError(error: unknown): boolean {
  return typeof error === "object" && error !== null ? Object.keys(error).length > 0 : Boolean(error);
}

function missingField({ field = "verdict" }: ReplyRules): Reading {
  return { why: `The reply's "${field}" is missing, or is no word for a verdict.` };
}

function weigh(statements: Statement[]): Reading {
  const deciding = statements.filter(({ isPartial }) => !isPartial);
  const rank = deciding.reduce((highest, statement) => Math.max(highest, statement.rank), 0);
  const verdict = deciding.findLast((statement) => statement.rank === rank)?.verdict;
  if (!verdict) return { why: "The reply gives no clear verdict." };
  const isContested = statements.some((other) => {
    if (other.rank === rank) return !other.verdict || side(other.verdict) !== side(verdict);
    // Only an outright verdict can approve work that the same reply finds fault with.
    return verdict === "approve" && rank < RANK.verdict && isDisagreement(other.verdict ?? null);
  });
  return isContested ? { why: "The reply gives more than one verdict." } : { verdict };
}
