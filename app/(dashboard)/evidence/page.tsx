import { ShieldCheck } from "lucide-react";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer, type Viewer } from "@/app/_server/viewer";
import { isUserError, validate } from "@/lib/base/errors";
import { href } from "@/lib/base/links";
import { requestedWindow } from "@/lib/base/window";
import { eventTypes, select } from "@/lib/figures/evidence/selection";
import { dataExtent } from "@/lib/figures/pairs/extent";
import { evidenceFilter } from "@/lib/model/evidence-filter";
import { pageQuery, sampleQuery } from "@/lib/services/evidence/queries";
import { FilterForm } from "./filter-form";
import { LookUpForm } from "./look-up-form";
import { drawnSample, eventList } from "./results";

export const metadata = { title: "Evidence" };

export default async function EvidencePage(props: PageProps) {
  const viewer = await requireViewer();
  const { db } = viewer.store;
  const { week, ...query } = await queryOf(props);
  const { filter, results } = await answer(viewer, query, week);
  return (
    <>
      <PageHeader
        title="Evidence"
        description={
          <>
            The events behind every number, as they were recorded: each <Term of="checker">checker</Term>'s verdicts,
            your <Term of="label">labels</Term>, and what a <Term of="gate">gate</Term> let out.
          </>
        }
        actions={
          <ButtonLink icon={ShieldCheck} href={href("/evidence/trail", { from: filter.from, to: filter.to })}>
            Proofs and bundles
          </ButtonLink>
        }
      />
      {dataExtent(db, viewer.config.timezone) === null && (
        <EmptyState title="No logs yet" command="dissent ingest verdicts.jsonl">
          Load a log and each of its rows appears here. Until then, the ledger holds only Dissent's own events.
        </EmptyState>
      )}
      <div className="grid items-start gap-x-6 gap-y-3 lg:grid-cols-2">
        <FilterForm filter={filter} types={eventTypes(db)} />
        <LookUpForm />
      </div>
      {results}
    </>
  );
}

async function answer({ store: { db }, config, now }: Viewer, given: Record<string, string>, week?: string) {
  try {
    // The form has fields for days, so a week is shown as its days.
    const query: Record<string, string | undefined> = {
      ...(week && requestedWindow({ week })),
      ...given,
    };
    const filter = validate(evidenceFilter, query);
    const found = { db, filter, selection: select(db, config, filter, now) };
    const results = query.seed
      ? await drawnSample(found, validate(sampleQuery, query))
      : eventList({ ...found, cursor: validate(pageQuery, query).cursor });
    return { filter, results };
  } catch (error) {
    if (!isUserError(error)) throw error;
    const results = (
      <Callout
        tone="bad"
        title="These filters cannot be answered"
        actions={<ButtonLink href="/evidence">Clear them</ButtonLink>}
      >
        {error.message}
      </Callout>
    );
    return { filter: evidenceFilter.parse({}), results };
  }
}
