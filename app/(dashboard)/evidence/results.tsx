import { Download } from "lucide-react";
import { Button, ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Input } from "@/app/_components/fields";
import { Actions, Section } from "@/app/_components/section";
import type { Db } from "@/db/connection";
import { count, counted } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { countEvents } from "@/lib/figures/evidence/pages";
import type { Selection } from "@/lib/figures/evidence/selection";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import { listEvents } from "@/lib/services/evidence/list";
import { SAMPLE_SIZE, sampleEvents } from "@/lib/services/evidence/sample";
import { EventTable } from "./event-table";
import { FilterChips } from "./filter-form";
import { Total } from "./total";

const PAGE_SIZE = 50;
const MOST_COUNTED = 1000;

interface ResultsProps {
  db: Db;
  selection: Selection;
  filter: EvidenceFilter;
}

export function eventList({ db, selection, filter, cursor }: ResultsProps & { cursor?: string }) {
  const page = listEvents(db, selection, { cursor, limit: PAGE_SIZE });
  const total = countEvents(db, selection, MOST_COUNTED + 1);
  const title =
    total > MOST_COUNTED ? (
      <Total key={evidenceHref(filter)} filter={filter} over={MOST_COUNTED} />
    ) : (
      counted(total, "event")
    );
  return (
    <Section title={title} actions={total > 0 && <ExportLinks query={filter} />}>
      <FilterChips filter={filter} />
      {page.not_searched > 0 && (
        <Callout tone="warn" title={`The last ${counted(page.not_searched, "event")} stored have not been searched`}>
          They are being indexed. Search again in a moment.
        </Callout>
      )}
      {total > 1 && <SampleForm filter={filter} />}
      <EventTable label="Events, newest first" events={page.events} empty="No event fits these filters." />
      <Actions>
        {cursor && <ButtonLink href={evidenceHref(filter)}>Newest</ButtonLink>}
        {page.next_cursor && (
          <ButtonLink href={href("/evidence", { ...filter, cursor: page.next_cursor })}>Older</ButtonLink>
        )}
      </Actions>
    </Section>
  );
}

export async function drawnSample(
  { db, selection, filter }: ResultsProps,
  draw: { seed: string; size: number; through?: number },
) {
  const { population, events, seed, size, through } = await sampleEvents(db, selection, draw);
  return (
    <Section
      title={`A random ${count(events.length)} of ${counted(population, "event")}`}
      description={
        <>
          Drawn with the seed <Code>{seed}</Code> from the events up to #{through}. An export holds these rows and their
          seed, so that anyone can draw them again.
        </>
      }
      actions={
        <>
          <ButtonLink href={evidenceHref(filter)}>Show them all</ButtonLink>
          <ExportLinks query={{ ...filter, seed, size, through }} />
        </>
      }
    >
      <FilterChips filter={filter} />
      <EventTable label="The sample" events={events} />
    </Section>
  );
}

function ExportLinks({ query }: { query: Record<string, string | number | undefined> }) {
  return Object.entries({ csv: "CSV", jsonl: "JSON Lines" }).map(([format, name]) => (
    <ButtonLink key={format} download icon={Download} href={href("/api/v1/events/export", { ...query, format })}>
      {name}
    </ButtonLink>
  ));
}

function SampleForm({ filter }: { filter: EvidenceFilter }) {
  return (
    <Disclosure summary="Draw a random sample">
      <form action="/evidence" className="flex flex-wrap items-end gap-2">
        {Object.entries(filter).map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        <Input label="Seed: any text that you choose" name="seed" required />
        <Input label="Size" name="size" type="number" min={1} max={1000} defaultValue={SAMPLE_SIZE} className="w-24" />
        <Button type="submit">Draw</Button>
      </form>
    </Disclosure>
  );
}
