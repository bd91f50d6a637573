import { X } from "lucide-react";
import Link from "next/link";
import { Button, buttonClass } from "@/app/_components/button";
import { Disclosure } from "@/app/_components/disclosure";
import { Input, Select } from "@/app/_components/fields";
import { words } from "@/lib/base/format";
import { plainWord } from "@/lib/figures/evidence/describe";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { isFindingKind } from "@/lib/model/catalogue/findings";
import { VERDICTS } from "@/lib/model/events/verdicts";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";

type Key = keyof EvidenceFilter;

const FIELDS: { name: Key; label: string; type?: "date"; options?: readonly string[] }[] = [
  { name: "from", label: "From", type: "date" },
  { name: "to", label: "To", type: "date" },
  { name: "type", label: "Type" },
  { name: "maker", label: "Maker" },
  { name: "checker", label: "Checker" },
  { name: "verdict", label: "Verdict", options: VERDICTS },
  { name: "tag", label: "Tag" },
  { name: "tag_value", label: "Tag's value" },
  { name: "gate", label: "Gate" },
  { name: "decision", label: "Decision", options: ["allow", "refuse"] },
  { name: "reason", label: "Gate's reason code" },
  { name: "source", label: "Source" },
  { name: "key", label: "Written by key" },
  { name: "retracted", label: "Retracted events", options: ["hide", "include", "only", "held"] },
];

/** A plain GET form, so that every filter lives in the URL. Filters that only links set are carried along unseen. */
export function FilterForm({ filter, types }: { filter: EvidenceFilter; types: string[] }) {
  const carried = Object.entries(filter).filter(([key]) => key !== "q" && !FIELDS.some(({ name }) => name === key));
  return (
    <form action="/evidence" key={evidenceHref(filter)} className="flex flex-col gap-3 print:hidden">
      {carried.map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <div className="flex items-end gap-2">
        <Input
          label="Search reasons and subjects"
          name="q"
          type="search"
          minLength={3}
          defaultValue={filter.q}
          className="flex-1"
        />
        <Button type="submit">Search</Button>
      </div>
      <Disclosure summary="Filters">
        <div className="grid grid-cols-2 gap-3 md:grid-cols-3">
          {FIELDS.map(({ options, ...field }) => {
            const choices = field.name === "type" ? [...new Set([...types, filter.type ?? []].flat())] : options;
            if (!choices) return <Input key={field.name} {...field} defaultValue={filter[field.name]} />;
            return (
              <Select key={field.name} {...field} defaultValue={filter[field.name] ?? ""}>
                <option value="">{field.name === "retracted" ? "default" : "any"}</option>
                {choices.map((choice) => (
                  <option key={choice} value={choice}>
                    {words(choice)}
                  </option>
                ))}
              </Select>
            );
          })}
        </div>
        <Button type="submit" variant="primary" className="w-fit">
          Apply filters
        </Button>
      </Disclosure>
    </form>
  );
}

/** The filters in force, each removable. */
export function FilterChips({ filter }: { filter: EvidenceFilter }) {
  const active = Object.entries(filter).filter(([, value]) => value);
  if (active.length === 0) return null;
  const without = (key: string) => ({
    ...filter,
    [key]: undefined,
    ...(key === "finding" && { subject: undefined, group: undefined }),
    ...(key === "tag" && { tag_value: undefined }),
  });
  return (
    <ul aria-label="Filters in force" className="flex flex-wrap gap-1.5">
      {active.map(([key, value]) => (
        <li key={key} className="max-w-full">
          <Link
            href={evidenceHref(without(key))}
            prefetch={false}
            className={`${buttonClass({ small: true })} print:inline-flex!`}
          >
            <span className="sr-only">Remove the filter</span>
            <span className="font-normal text-muted">
              {key === "q" ? "text" : key === "counted" ? "counts as" : words(key)}
            </span>
            <bdi className="wrap-anywhere">{chipText(key, value)}</bdi>
            <X aria-hidden />
          </Link>
        </li>
      ))}
    </ul>
  );
}

function chipText(key: string, value: string): string {
  if (key === "finding" && isFindingKind(value)) return titleOf(value);
  return key === "counted" ? plainWord(value) : value;
}
