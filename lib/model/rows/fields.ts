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
    maker: nameField,
    checker: nameField,
    verdict: word(VERDICT_WORDS),
    proposal: optionalKey,
    reason: freeText,
    content: freeText,
    content_hash: digest,
    reviewed_hash: digest,
    latency_ms: milliseconds,
    maker_model: optionalName,
    checker_model: optionalName,
    checker_version: optionalName,
    maker_context: optionalName,
    checker_context: optionalName,
    saw: nameList.transform((items) => items.map((item) => item.toLowerCase())).optional(),
    invoked_by: optionalName,
    input: freeText,
    tags,
    score: z.number().optional().catch(undefined),
    score_direction: z.enum(["higher", "lower"]).optional().catch(undefined),
    error: freeText,
  }),
  label: z.object({
    id: optionalKey,
    proposal: key,
    truth: word(TRUTH_WORDS),
    by: optionalName,
    category: optionalName,
    tags,
    note: freeText,
  }),
  gate: z.object({
    id: optionalKey,
    gate: gateName,
    decision: word(DECISION_WORDS),
    reason: freeText,
    action_class: optionalName,
    actor: optionalName,
    proposal: optionalKey,
    token_id: optionalKey,
    content_hash: digest,
    message_id: optionalKey,
    external: flag.default(true),
    dry_run: flag.transform((isDryRun) => isDryRun || undefined).optional(),
    override_by: optionalName,
    recipients: list.optional(),
    subject: freeText,
  }),
  approval: z.object({
    id: optionalKey,
    gate: gateName,
    token_id: key,
    action_class: optionalName,
    proposal: optionalKey,
    content_hash: digest,
    approver: optionalName,
  }),
  freeze: z.object({ id: optionalKey, gate: gateName, frozen: flag, by: optionalName }),
  send: z
    .object({
      id: optionalKey,
      message_id: optionalKey,
      content_hash: digest,
      recipients: list.optional(),
      subject: freeText,
      transport: optionalName,
      content_hashes: nameList.optional(),
      headers: z.record(z.string(), z.string()).optional().catch(undefined),
    })
    .refine((send) => send.message_id ?? send.content_hash, {
      path: ["message_id"],
      error: "a send needs a message_id or a content_hash",
    }),
  scan: z.object({
    id: optionalKey,
    result: word(RESULT_WORDS),
    files: amount,
    findings: z.union([z.array(place), amount], "expected a count, or a list of {file, line, primitive}").optional(),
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
