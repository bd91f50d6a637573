import { Database } from "lucide-react";
import { EmptyState } from "@/app/_components/empty-state";
import { Pager } from "@/app/_components/pager";
import { PageHeader, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { heldKeys } from "@/lib/figures/findings/new-writers";
import { fieldChoices } from "@/lib/model/rows/fields";
import { savedPicks } from "@/lib/services/ingest/load/picks";
import { listImports } from "@/lib/store/imports/imports";
import { savedMappings } from "@/lib/store/imports/saved-mappings";
import { sourceSummaries } from "@/lib/store/imports/sources";
import { ChangedMappings } from "./changed-mappings";
import { ImportsTable } from "./imports-table";
import { KeepFresh } from "./keep-fresh";
import { NewWriters } from "./new-writers";
import { SourcesTable } from "./sources-table";
import { Upload } from "./upload";

export const metadata = { title: "Sources" };

const PAGE_SIZE = 50;

export default async function SourcesPage(props: PageProps) {
  const { store, config, now, isOwner } = await requireViewer();
  const { source, ...query } = await queryOf(props);
  const page = Math.min(1e6, Math.max(1, Math.floor(Number(query.page)) || 1));
  const sources = sourceSummaries(store.db, config).filter(({ name }) => name === (source ?? name));
  const { imports, total } = listImports(store.db, { source, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE }, now);
  const picked = savedMappings(store.db).filter(({ mapping }) => Object.keys(mapping).length > 0);
  const mapped = [...new Set([...Object.keys(config.sources), ...picked.map((saved) => saved.source)])];
  return (
    <>
      <PageHeader
        back={source ? { href: "/sources", label: "All sources" } : undefined}
        title={source ?? "Sources"}
        description={source ? undefined : "The logs that Dissent reads, and any rows that it could not."}
      />
      <NewWriters held={heldKeys(store.db, config)} isOwner={isOwner} />
      {isOwner && !source && (
        <Upload fields={fieldChoices()} sources={mapped.map((name) => ({ name, picks: savedPicks(store, name) }))} />
      )}
      <ChangedMappings sources={sources.filter((each) => each.mapping_changed)} />
      {sources.length === 0 ? (
        <EmptyState title="Nothing has been loaded" icon={Database} command="dissent ingest verdicts.jsonl">
          A log needs a time, a <Term of="maker">maker</Term>, a <Term of="checker">checker</Term> and a verdict in each
          row, under any names.
        </EmptyState>
      ) : (
        <>
          {page === 1 && <SourcesTable sources={sources} />}
          <Section title="Imports" description="Open one to mend its refused rows, correct its mapping or retract it.">
            <ImportsTable imports={imports} />
            <Pager page={page} size={PAGE_SIZE} total={total} />
          </Section>
        </>
      )}
      {imports.some(({ status }) => status === "running") && <KeepFresh />}
    </>
  );
}
