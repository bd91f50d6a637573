import { IANAZone } from "luxon";
import { z } from "zod";
import { compareText } from "@/lib/base/collections";
import { isRow } from "@/lib/model/rows/columns";
import { DATE_ORDERS } from "@/lib/model/rows/date-order";
import { FIELDS, fieldNamed, ROW_TYPES } from "@/lib/model/rows/fields";
import { readTime } from "@/lib/model/rows/time";
import { numberOf } from "@/lib/model/rows/values";
import { OUTCOME_WORDS, wordKey } from "@/lib/model/rows/words";
import { duration, oneOrMany } from "./values";

const scalar = z.union([z.string(), z.number(), z.boolean()], "Expected text, a number, true or false");

function byField<Value extends z.ZodType>(value: Value) {
  return z.record(z.string(), value).superRefine((entries, context) => {
    for (const field of Object.keys(entries).filter((key) => !fieldNamed(key))) {
      const message = `"${field}" is not a field. Ours comes first, as in maker=agent. Fields: ${FIELDS.join(", ")}`;
      context.addIssue({ code: "custom", path: [field], message });
    }
  });
}

const fixedValues = byField(z.union([scalar, z.array(z.string())]));

const ourWord = scalar.refine(
  (value) => Object.values(OUTCOME_WORDS).some((words) => words.has(wordKey(value))),
  "Expected one of our words, such as approve, reject, good, bad, allow or refuse",
);

export function scaleOf(text: string): { low: number; high: number } | undefined {
  const [low, high, ...rest] = text.split("..").map(numberOf);
  return low !== undefined && high !== undefined && low < high && rest.length === 0 ? { low, high } : undefined;
}

const scoring = {
  threshold: z
    .number("Expected a number")
    .optional()
    .describe("The score that is just good enough to approve. It needs a `direction`."),
  direction: z
    .enum(["higher", "lower"], "Expected higher or lower: the scores that are better")
    .optional()
    .describe("Which scores are better"),
  scale: z
    .string()
    .refine((text) => scaleOf(text), "Expected the lowest and the highest score, as in 0..10")
    .optional()
    .describe("The range of real scores, as in `0..10`. One outside it is an `error`."),
};

function hasDirection({ threshold, direction }: { threshold?: number; direction?: string }): boolean {
  return threshold === undefined || direction !== undefined;
}
const NEEDS_DIRECTION = "A threshold needs a direction (higher or lower: the scores that are better)";

const rule = z
  .strictObject({
    when: z.record(z.string(), oneOrMany(scalar)).describe("Columns or fields, each with the values to match"),
    set: fixedValues.optional().describe("The fields to give a row that matches"),
    skip: z.boolean().optional().describe("Leaves out a row that matches"),
    ...scoring,
  })
  .refine(hasDirection, NEEDS_DIRECTION);
export type Rule = z.infer<typeof rule>;

const mappingShape = {
  format: z.string().optional().describe("The format, where it is not recognised"),
  encoding: z
    .string()
    .optional()
    .describe("For text that has no byte order mark and is not UTF-8, such as `windows-1252`"),
  type: z.enum(ROW_TYPES).optional().describe("The type of rows that do not name one"),
  map: byField(z.string()).optional().describe("For each of Dissent's fields, the column or dotted path that holds it"),
  wide: oneOrMany(z.string().trim().min(1))
    .optional()
    .describe("Columns, or globs of them, that each hold one checker's verdicts"),
  set: fixedValues.optional().describe("Fields that every row gets"),
  words: z.record(z.string(), ourWord).optional().describe("What the log's own words mean, as in `shipit: approve`"),
  cells: byField(z.record(z.string(), scalar))
    .optional()
    .describe('By field, what to read in place of a cell that says exactly this. `""` stands for an empty cell.'),
  ...scoring,
  rules: z.array(rule).optional().describe("Rules that turn the log's own phrases into fields"),
  at: z
    .union([z.string(), z.number()])
    .refine((at) => at === "now" || !("fault" in readTime(at)), "Expected a time such as 2026-07-01T09:30:00Z, or now")
    .optional()
    .describe("The time of rows that have none, or `now`"),
  date_order: z.enum(DATE_ORDERS).optional().describe("How to read 03/04/2026 or 26-09-01"),
  timezone: z
    .string()
    .refine(IANAZone.isValidZone, "Expected a time zone such as Europe/Berlin")
    .optional()
    .describe("The zone of times that name none"),
};

/** How a log's own columns and words become ours. */
export const mappingSchema = z.strictObject(mappingShape).refine(hasDirection, NEEDS_DIRECTION);
export type Mapping = z.infer<typeof mappingSchema>;

export const sourceSettings = z
  .strictObject({
    ...mappingShape,
    follow: oneOrMany(z.string().min(1)).optional().describe("Globs of the files that the server keeps reading"),
    silent_after: duration.optional().describe("How long the source may be quiet before an alert"),
  })
  .refine(hasDirection, NEEDS_DIRECTION);

/** `over` wins, entry by entry. */
function mergeMappings(base: Mapping, over: Mapping): Mapping {
  const given = Object.fromEntries(Object.entries(over).filter(([, value]) => value !== undefined));
  const keptValues = Object.entries(base.set ?? {}).filter(([field]) => !over.map?.[field]);
  const cells = Object.entries(over.cells ?? {}).map(([field, more]) => [field, { ...base.cells?.[field], ...more }]);
  return {
    ...base,
    ...given,
    cells: { ...base.cells, ...Object.fromEntries(cells) },
    map: { ...base.map, ...over.map },
    set: { ...Object.fromEntries(keptValues), ...over.set },
    words: { ...base.words, ...over.words },
    rules: [...(base.rules ?? []), ...(over.rules ?? [])],
  };
}

/** A change to a mapping. */
export const mappingChange = z.strictObject({
  mapping: mappingSchema.default({}).describe("The settings to add or replace"),
  unset: z
    .array(
      z
        .string()
        .refine(
          (path) => Object.hasOwn(mappingShape, path.split(".")[0] ?? ""),
          "Expected a key of a mapping, such as threshold or map.checker",
        ),
    )
    .optional()
    .describe("The settings to drop first, such as threshold or map.checker"),
});
export type MappingChange = Partial<z.infer<typeof mappingChange>>;

/** It leaves out whatever is empty, so that equal mappings compare as equal. */
export function changedMapping(base: Mapping, { mapping = {}, unset = [] }: MappingChange): Mapping {
  const kept = Object.entries(base).flatMap(([key, value]) => {
    if (unset.includes(key)) return [];
    const entries = isRow(value) && Object.entries(value).filter(([entry]) => !unset.includes(`${key}.${entry}`));
    return [[key, entries ? Object.fromEntries(entries) : value]];
  });
  const merged = Object.entries(mergeMappings(Object.fromEntries(kept), mapping));
  const given = merged.filter(
    ([, value]) => value !== undefined && (typeof value !== "object" || Object.keys(value).length > 0),
  );
  return Object.fromEntries(given.sort(([a], [b]) => compareText(a, b)));
}

/** The mapping that the config gives a source, if any. */
export function configuredMapping(sources: Record<string, z.infer<typeof sourceSettings>>, source?: string): Mapping {
  if (source === undefined || !Object.hasOwn(sources, source)) return {};
  const { follow: _follow, silent_after: _silentAfter, ...mapping } = sources[source] ?? {};
  return changedMapping(mapping, {});
}
