import Link from "next/link";
import { Badge } from "@/app/_components/badge";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink, Unknown } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count, counted } from "@/lib/base/format";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { SourceSummary } from "@/lib/model/imports";
import { sourceHref } from "./links";

const SHOWN = 15;
const FOLDED = 500;

const COLUMNS: Column<SourceSummary>[] = [
  { header: "Source", cell: (source) => <SourceName source={source} /> },
  { header: "Last event", cell: ({ last_event }) => (last_event ? <Time at={last_event} /> : <Unknown>none</Unknown>) },
  {
    header: "Last heard from",
    cell: ({ last_import }) => (last_import ? <Time at={last_import} /> : <Unknown>never</Unknown>),
  },
  {
    header: "Events",
    numeric: true,
    cell: ({ name, accepted }) => <CountLink count={accepted} href={evidenceHref({ source: name })} />,
  },
  { header: "Skipped", numeric: true, cell: ({ skipped }) => count(skipped) },
  {
    header: "Refused",
    numeric: true,
    cell: ({ name, waiting }) =>
      waiting === 0 ? (
        "0"
      ) : (
        <Link href={sourceHref(name)} prefetch={false}>
          <Badge tone="warn">{counted(waiting, "row")}</Badge>
        </Link>
      ),
  },
];

export function SourcesTable({ sources }: { sources: SourceSummary[] }) {
  const unused = [
    sources.every(({ skipped }) => skipped === 0) && "Skipped",
    sources.every(({ waiting }) => waiting === 0) && "Refused",
  ];
  const columns = COLUMNS.filter(({ header }) => !unused.includes(header));
  const older = sources.slice(SHOWN, SHOWN + FOLDED);
  return (
    <Section title="Feeds">
      <Table label="Sources" columns={columns} rows={sources.slice(0, SHOWN)} rowKey={({ name }) => name} />
      {older.length > 0 && (
        <Disclosure summary={`The next ${counted(older.length, "source")}`}>
          <Table label="More sources" columns={columns} rows={older} rowKey={({ name }) => name} />
        </Disclosure>
      )}
    </Section>
  );
}

function SourceName({ source: { name, follow, problems, repeated_without_id } }: { source: SourceSummary }) {
  return (
    <>
      <Link href={sourceHref(name)} prefetch={false} className="link font-medium">
        {name}
      </Link>
      {follow.length > 0 && <p className="wrap-anywhere text-faint text-xs">Follows {follow.join(", ")}</p>}
      {repeated_without_id > 0 && (
        <p className="mt-1 text-sm">
          <Badge tone="warn">No id</Badge> {counted(repeated_without_id, "row")} with no id came again and counted as a
          retry. Give each row an id, so that a second event is not lost.
        </p>
      )}
      {problems.map((problem) => (
        <p key={problem} className="wrap-anywhere mt-1 text-sm">
          <Badge tone="bad">Not read</Badge> {problem}
        </p>
      ))}
    </>
  );
}
