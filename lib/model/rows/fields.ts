import { z } from "zod";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { columnKey } from "./columns";
import {
  amount,
  digest,
  flag,
  freeText,
  key,
  list,
  milliseconds,
  nameField,
  nameList,
  optionalKey,
  optionalName,
  tags,
  word,
} from "./values";
import { DECISION_WORDS, OUTCOME_WORDS, RESULT_WORDS, TRUTH_WORDS, VERDICT_WORDS } from "./words";

const gateName = nameField.refine(
  (gate) => gate.toLowerCase() !== BUILT_IN_GATE,
  `"${BUILT_IN_GATE}" is the built-in gate, whose events cannot be ingested. Give yours another name`,
);

const place = z.object({ file: z.string(), line: z.number(), primitive: z.string() });

/**
 * The fields of each type of event that can be ingested, less the times. What these schemas give is what an identity is
 * made from, so a change to how a stored value is normalised would let old rows load twice.
 */
export const ROW_SCHEMAS = {
  verdict: z.object({
    id: optionalKey,
    maker: nameField.describe("Who made the work"),
    checker: nameField.describe("Who judged it"),
    verdict: word(VERDICT_WORDS).describe("What the checker decided"),
    proposal: optionalKey.describe(
      "Your id for the work, which joins it to labels, other verdicts and the gate. Without one, the verdict is about a proposal of its own.",
    ),
    reason: freeText.describe("The checker's reason"),
    content: freeText.describe("The work itself"),
    content_hash: digest.describe("The work's hash, by default the SHA-256 of `content`"),
    reviewed_hash: digest.describe("The hash of what the checker was really shown"),
    latency_ms: milliseconds.describe("How long the checker took"),
    maker_model: optionalName.describe("The maker's model"),
    checker_model: optionalName.describe("The checker's model"),
    checker_version: optionalName.describe("The version of the checker's prompt or rules"),
    maker_context: optionalName.describe("The id of the maker's session or conversation"),
    checker_context: optionalName.describe("The id of the checker's"),
    saw: nameList
      .transform((items) => items.map((item) => item.toLowerCase()))
      .optional()
      .describe("A list of what else the checker was shown, such as `rationale` or `verdicts`"),
    invoked_by: optionalName.describe("Who called the checker"),
    input: freeText.describe("What the work was an answer to"),
    tags: tags.describe('Short texts to split rates by, such as `{"task": "refund"}`'),
    score: z
      .number()
      .optional()
      .catch(undefined)
      .describe("The checker's score, kept so that other thresholds can be tried"),
    score_direction: z
      .enum(["higher", "lower"])
      .optional()
      .catch(undefined)
      .describe("`higher` or `lower`: which scores are better. `--direction` fills it."),
    error: freeText.describe("Why the checker failed. Any text here makes the verdict `error`."),
  }),
  label: z.object({
    id: optionalKey,
    proposal: key.describe("The work that is labelled"),
    truth: word(TRUTH_WORDS).describe("Whether it was really good or bad"),
    by: optionalName.describe("Who labelled it"),
    category: optionalName.describe("The kind of fault"),
    tags: tags.describe("As on a verdict"),
    note: freeText.describe("The labeller's remark"),
  }),
  gate: z.object({
    id: optionalKey,
    gate: gateName.describe("The gate's name"),
    decision: word(DECISION_WORDS).describe("Whether the gate let the message out"),
    reason: freeText.describe("Why"),
    action_class: optionalName.describe("The kind of action, such as `email`"),
    actor: optionalName.describe("The agent that asked"),
    proposal: optionalKey.describe("The work, as its verdicts name it"),
    token_id: optionalKey.describe("The id of the approval that was presented"),
    content_hash: digest.describe("The message's hash"),
    message_id: optionalKey.describe("The mail's Message-ID"),
    external: flag.default(true).describe("False for a message to the owner. Default true."),
    dry_run: flag
      .transform((isDryRun) => isDryRun || undefined)
      .optional()
      .describe("True if it was only a trial"),
    override_by: optionalName.describe("Who overrode a checker's rejection"),
    recipients: list.optional().describe("A list of addresses"),
    subject: freeText.describe("The subject"),
  }),
  approval: z.object({
    id: optionalKey,
    gate: gateName.describe("The gate's name"),
    token_id: key.describe("The id that a decision presents later"),
    action_class: optionalName.describe("The kind of action that was approved"),
    proposal: optionalKey.describe("The work, as its verdicts name it"),
    content_hash: digest.describe("The hash of what was approved"),
    approver: optionalName.describe("Who approved it"),
  }),
  freeze: z.object({
    id: optionalKey,
    gate: gateName.describe("The gate's name"),
    frozen: flag.describe("True when sending stops, and false when it starts again"),
    by: optionalName.describe("Who switched it"),
  }),
  send: z
    .object({
      id: optionalKey,
      message_id: optionalKey.describe("The mail's Message-ID. A `content_hash` will do in its place."),
      content_hash: digest.describe("The message's hash"),
      recipients: list.optional().describe("A list of addresses. A `to` column stands in for it."),
      subject: freeText.describe("The subject"),
      transport: optionalName.describe("How it left"),
      content_hashes: nameList.optional().describe("A list of other hashes that a gate may have logged for it"),
      headers: z
        .record(z.string(), z.string())
        .optional()
        .catch(undefined)
        .describe("The mail's headers, as an object"),
    })
    .refine((send) => send.message_id ?? send.content_hash, {
      path: ["message_id"],
      error: "a send needs a message_id or a content_hash",
    }),
  scan: z.object({
    id: optionalKey,
    result: word(RESULT_WORDS).describe("How the scan ended"),
    files: amount.describe("How many files it read"),
    findings: z
      .union([z.array(place), amount], "expected a count, or a list of {file, line, primitive}")
      .optional()
      .describe("A count, or a list of `{file, line, primitive}`"),
  }),
};

export type RowType = keyof typeof ROW_SCHEMAS;
export type Fields<Type extends RowType> = z.output<(typeof ROW_SCHEMAS)[Type]>;

export const ROW_TYPES = Object.keys(ROW_SCHEMAS) as [RowType, ...RowType[]];

export function fieldsOf(type: RowType): string[] {
  return ["at", ...Object.keys(ROW_SCHEMAS[type].shape), ...(type === "approval" ? ["expires"] : [])];
}

/** Every field that a column can stand for. */
export const FIELDS = [...new Set(["type", ...ROW_TYPES.flatMap(fieldsOf)])];

export const FIELD_BY_KEY = new Map(FIELDS.map((field) => [columnKey(field), field]));

/** The field that a name in a mapping or a header stands for. One tag is named as `tags.task`. */
export function fieldNamed(name: string): string | undefined {
  const [, tag] = /^\s*tags\.(.+)/i.exec(name) ?? [];
  return tag ? `tags.${tag.trim()}` : FIELD_BY_KEY.get(columnKey(name));
}

export type FieldChoices = Record<RowType, { required: string[]; optional: string[]; outcomes: string[] }>;

/** What a form needs to offer for each type. */
export function fieldChoices(): FieldChoices {
  const choices = ROW_TYPES.map((type) => {
    const lacking = ROW_SCHEMAS[type].safeParse({}).error?.issues ?? [];
    const required = ["at", ...lacking.map((issue) => String(issue.path[0]))];
    const outcomes = new Set(required.flatMap((field) => [...(OUTCOME_WORDS[field]?.values() ?? [])]));
    const optional = fieldsOf(type).filter((field) => !required.includes(field));
    return [type, { required, optional, outcomes: [...outcomes] }];
  });
  return Object.fromEntries(choices);
}
