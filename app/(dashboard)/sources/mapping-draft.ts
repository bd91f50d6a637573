import type { Mapping } from "@/lib/model/config/sources";
import { columnKey } from "@/lib/model/rows/columns";
import type { FieldChoices, RowType } from "@/lib/model/rows/fields";
import type { Preview } from "@/lib/services/ingest/load/preview";
import { likelyColumn } from "@/lib/services/ingest/row/explain";

/** A mapping as the form holds it, where an empty string is a choice not made. */
export interface Draft {
  type: string;
  /** By field: the column to read it from, or a value for every row. */
  picks: Record<string, { column: string } | { value: string } | undefined>;
  words: Record<string, string>;
  threshold: string;
  direction: string;
  scale: string;
  date_order: string;
}

export const EMPTY_DRAFT: Draft = {
  type: "",
  picks: {},
  words: {},
  threshold: "",
  direction: "",
  scale: "",
  date_order: "",
};

export function mappingOf({ picks, words, threshold, ...choices }: Draft): Mapping {
  const chosen = Object.entries(picks);
  const map = chosen.flatMap(([field, pick]) => (pick && "column" in pick ? [[field, pick.column]] : []));
  const values = chosen.flatMap(([field, pick]) =>
    pick && "value" in pick && pick.value ? [[field, pick.value]] : [],
  );
  const parts = {
    ...choices,
    map: recordOf(map),
    // Kept out of `set`, so that loading the file again with another time adds nothing.
    at: values.find(([field]) => field === "at")?.[1],
    set: recordOf(values.filter(([field]) => field !== "at")),
    words: recordOf(Object.entries(words).filter(([, ours]) => ours)),
    threshold: threshold === "" ? undefined : Number(threshold),
  };
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => value !== undefined && value !== ""));
}

/** Where no row reads as it is, picks the columns that look right. The preview then shows whether they are. */
export function guessedDraft(preview: Preview, fields: FieldChoices): Draft {
  if (preview.readable > 0) return EMPTY_DRAFT;
  // A column called "decision" makes a row a gate's, but beside a reviewer it is a verdict.
  const isVerdict = preview.missing.includes("gate") && likelyColumn("checker", preview.columns) !== undefined;
  const missing = isVerdict ? fields.verdict.required : preview.missing;
  const picks = missing.map((field) => {
    const column = ownColumn(field, preview) ? undefined : likelyColumn(field, preview.columns);
    return [field, column ? { column } : undefined];
  });
  return { ...EMPTY_DRAFT, picks: Object.fromEntries(picks) };
}

/** Whether the preview reads verdicts, and none of them names its proposal. */
export function lacksProposal({ rows }: Preview): boolean {
  const verdicts = rows.flatMap((row) => ("event" in row && row.event.type === "verdict" ? row.event : []));
  return verdicts.length > 0 && verdicts.every(({ proposal }) => proposal === undefined);
}

export function ownColumn(field: string, { columns }: Preview): string | undefined {
  return columns.find((column) => columnKey(column) === columnKey(field));
}

export function typeOf(draft: Draft, preview: Preview): RowType {
  return (draft.type as RowType) || preview.type;
}

/** JSON is YAML too. */
export function configText(mapping: Mapping): string {
  const settings = Object.entries(mapping).map(([key, value]) => `    ${key}: ${JSON.stringify(value)}`);
  return ["sources:", "  my-log:", ...settings].join("\n");
}

function recordOf(entries: string[][]): Record<string, string> | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
