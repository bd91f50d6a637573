import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { Input, Select } from "@/app/_components/fields";
import type { FieldChoices } from "@/lib/model/rows/fields";
import type { Preview } from "@/lib/services/ingest/load/preview";
import { type Draft, lacksProposal, ownColumn, typeOf } from "./mapping-draft";

interface Editing {
  draft: Draft;
  onChange(draft: Draft): void;
  preview: Preview;
}

const GRID = "grid grid-cols-1 items-start gap-3 min-[26rem]:grid-cols-2 lg:grid-cols-5";

export function MappingFields({ fields, ...editing }: Editing & { fields: FieldChoices }) {
  const { draft, onChange, preview } = editing;
  const type = typeOf(draft, preview);
  const { required, optional, outcomes } = fields[type];
  const prominent = type === "verdict" ? [...required, "proposal"] : required;
  const choice = (key: "type" | "threshold" | "direction" | "scale" | "date_order") => ({
    value: draft[key],
    onChange: (event: { target: { value: string } }) => onChange({ ...draft, [key]: event.target.value }),
  });
  const words = [...new Set([...Object.keys(draft.words), ...preview.unknown_words])].sort();
  return (
    <>
      <div className={GRID}>
        <Select label="Each row is a" {...choice("type")}>
          <option value="">{draft.type ? "As the rows show" : preview.type}</option>
          {Object.keys(fields).map((type) => (
            <option key={type}>{type}</option>
          ))}
        </Select>
        {prominent.map((field) => (
          <FieldPicker key={field} field={field} {...editing} />
        ))}
      </div>
      {lacksProposal(preview) && (
        <Callout tone="warn" title="Which column names the proposal?">
          Spot checks, labels and panels need it. Choose it now: adding it later means retracting this import.
        </Callout>
      )}
      {words.length > 0 && outcomes.length > 0 && (
        <div className={GRID}>
          {words.map((word) => (
            <Select
              key={word}
              label={`“${word}” means`}
              value={new Map(Object.entries(draft.words)).get(word) ?? ""}
              onChange={(event) => onChange({ ...draft, words: { ...draft.words, [word]: event.target.value } })}
            >
              <option value="">Choose…</option>
              {outcomes.map((outcome) => (
                <option key={outcome}>{outcome}</option>
              ))}
            </Select>
          ))}
        </div>
      )}
      <Disclosure summary="Optional fields, scores and dates">
        <div className={GRID}>
          <Input label="Score that just approves" type="number" step="any" {...choice("threshold")} />
          <Select label="Better scores are" {...choice("direction")}>
            <option value="">No scores</option>
            <option>higher</option>
            <option>lower</option>
          </Select>
          <Input label="Range of real scores" placeholder="0..10" {...choice("scale")} />
          <Select label="03/04 is" {...choice("date_order")}>
            <option value="">As the file shows</option>
            <option value="dmy">3 April</option>
            <option value="mdy">March 4</option>
            <option value="ymd">Year first, as in 26/03/04</option>
          </Select>
          {optional
            .filter((field) => !prominent.includes(field))
            .map((field) => (
              <FieldPicker key={field} field={field} {...editing} />
            ))}
        </div>
      </Disclosure>
    </>
  );
}

const SAME_VALUE = "value";

function FieldPicker({ field, draft, onChange, preview }: Editing & { field: string }) {
  const pick = draft.picks[field];
  const setPick = (next: typeof pick) => onChange({ ...draft, picks: { ...draft.picks, [field]: next } });
  const unpicked = ownColumn(field, preview) ?? (preview.missing.includes(field) ? "Choose a column…" : "As read");
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <Select
        label={field}
        value={!pick ? "" : "value" in pick ? SAME_VALUE : `=${pick.column}`}
        onChange={({ target: { value } }) =>
          setPick(value === "" ? undefined : value === SAME_VALUE ? { value: "" } : { column: value.slice(1) })
        }
      >
        <option value="">{unpicked}</option>
        <option value={SAME_VALUE}>The same for every row…</option>
        <optgroup label="Columns">
          {preview.columns.map((column) => (
            <option key={column} value={`=${column}`}>
              {column}
            </option>
          ))}
        </optgroup>
      </Select>
      {pick && "value" in pick && (
        <Input
          label={`The ${field} of every row`}
          hideLabel
          placeholder={field === "at" ? "2026-07-01" : undefined}
          value={pick.value}
          onChange={(event) => setPick({ value: event.target.value })}
        />
      )}
    </div>
  );
}
