import { notFound } from "next/navigation";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { CountLink, Progress } from "@/app/_components/figures";
import { PageHeader } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { Time } from "@/app/_components/time";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { count, counted } from "@/lib/base/format";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { ImportView } from "@/lib/model/imports";
import { importById } from "@/lib/store/imports/imports";
import { remappedImports, retimedImports } from "@/lib/store/imports/remapped";
import { importsToReload } from "@/lib/store/imports/retract";
import { howItCame, ImportState, importName } from "../imports-table";
import { KeepFresh } from "../keep-fresh";
import { importHref } from "../links";
import { RefusedSection } from "./refused-section";
import { RetractForm } from "./retract-form";
import { ToReload } from "./to-reload";

export const metadata = { title: "Import" };

export default async function ImportPage(props: PageProps) {
  const { store, now, isOwner } = await requireViewer();
  const { id = "", page } = await queryOf(props);
  const view = importById(store.db, id, now);
  if (!view) notFound();
  const hasEnded = view.status !== "running";
  return (
    <>
      <PageHeader
        back={{ href: "/sources", label: "Sources" }}
        title={importName(view)}
        description={
          <>
            <ImportState view={view} /> <Code>{id}</Code> · {howItCame(view)} · <Time at={view.started} />
          </>
        }
      />
      {remappedImports(store.db, id).map((earlier) => (
        <Callout
          key={earlier}
          tone="warn"
          title="These rows may now count twice"
          actions={<ButtonLink href={importHref(earlier)}>Open the earlier import</ButtonLink>}
        >
          An earlier import loaded a file of this name with another mapping. If it is the same file, retract that import
          on its page, or with <Code>dissent retract {earlier}</Code>.
        </Callout>
      ))}
      {retimedImports(store.db, id, store.config().timezone).map((earlier) => (
        <Callout
          key={earlier}
          tone="warn"
          title="Rows that were already stored keep their times"
          actions={<ButtonLink href={importHref(earlier)}>Open the earlier import</ButtonLink>}
        >
          An earlier import loaded a file of this name with another zone, or another time for undated rows. To change
          their times, retract that import and load the file again.
        </Callout>
      ))}
      <Standing view={view} />
      {view.status === "retracted" && <ToReload later={importsToReload(store.db, id)} />}
      <Stats>
        <Stat label="Loaded" value={<CountLink count={view.accepted} href={evidenceHref({ import: id })} />} />
        <Stat label="Already stored" value={count(view.duplicate)} />
        <Stat label="Skipped" value={count(view.skipped)} hint="Records that hold no event" />
        <Stat label="Refused" value={count(view.refused)} tone={view.waiting > 0 ? "warn" : undefined} />
      </Stats>
      {hasEnded && view.waiting > 0 && <RefusedSection view={view} page={Number(page)} />}
      {hasEnded && isOwner && view.accepted > 0 && view.status !== "retracted" && <RetractForm id={id} />}
    </>
  );
}

function Standing({ view: { status, note, progress, accepted, waiting } }: { view: ImportView }) {
  if (status === "running") {
    return (
      <>
        <Progress value={progress} max={1} label="Import" tone="info" />
        <KeepFresh />
      </>
    );
  }
  if (status === "retracted") {
    return (
      <Callout tone="info" title="Its events count in no figure, and can be loaded again">
        {note}
      </Callout>
    );
  }
  if (status !== "done") {
    return (
      <Callout tone="bad" title={`It stopped at ${Math.floor(progress * 100)}%, so the figures hold only part of it`}>
        {note} Load the same file again with the same mapping: only the missing rows are added.
      </Callout>
    );
  }
  if (accepted === 0) return null;
  return (
    <Callout tone={waiting > 0 ? "warn" : "good"} actions={<ButtonLink href="/pairs">See the pairs</ButtonLink>}>
      {counted(accepted, "event")} joined the ledger{waiting > 0 && `, and ${counted(waiting, "row")} did not`}.
    </Callout>
  );
}
