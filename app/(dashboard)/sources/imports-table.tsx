import Link from "next/link";
import { Badge } from "@/app/_components/badge";
import { CountLink } from "@/app/_components/figures";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count, counted } from "@/lib/base/format";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { ImportView } from "@/lib/model/imports";
import { importHref } from "./links";

const columns: Column<ImportView>[] = [
  {
    header: "Import",
    cell: (view) => (
      <>
        <Link href={importHref(view.id)} prefetch={false} className="link font-medium">
          {importName(view)}
        </Link>
        <p className="text-faint text-xs">{howItCame(view)}</p>
      </>
    ),
  },
  { header: "Started", cell: ({ started }) => <Time at={started} /> },
  { header: "State", cell: (view) => <ImportState view={view} /> },
  {
    header: "Loaded",
    numeric: true,
    cell: ({ id, accepted }) => <CountLink count={accepted} href={evidenceHref({ import: id })} />,
  },
];

/** Each is a column only where some import has such rows. */
const NOT_LOADED = [
  ["Already stored", "duplicate"],
  ["Skipped", "skipped"],
  ["Refused", "refused"],
] as const;

export function ImportsTable({ imports }: { imports: ImportView[] }) {
  const notLoaded = NOT_LOADED.filter(([, field]) => imports.some((view) => view[field] > 0)).map(
    ([header, field]): Column<ImportView> => ({ header, numeric: true, cell: (view) => count(view[field]) }),
  );
  return (
    <Table
      label="Imports"
      columns={[...columns, ...notLoaded]}
      rows={imports}
      rowKey={({ id }) => id}
      empty="No imports yet."
    />
  );
}

export function ImportState({ view: { status, progress, waiting } }: { view: ImportView }) {
  if (status === "running") return <Badge tone="info">Loading, {Math.floor(progress * 100)}%</Badge>;
  if (status === "retracted") return <Badge tone="neutral">Retracted</Badge>;
  if (status === "failed") return <Badge tone="bad">Failed</Badge>;
  if (status === "interrupted") return <Badge tone="bad">Interrupted</Badge>;
  return waiting > 0 ? <Badge tone="warn">Rows to mend</Badge> : <Badge tone="good">Done</Badge>;
}

export function importName({ via, file, sources: [first = "", ...others] }: ImportView): string {
  if (via === "upload") return file;
  return others.length > 0 ? `${first} and ${counted(others.length, "other file")}` : first;
}

const WAYS: Record<ImportView["via"], string> = {
  command: "from the command line",
  request: "sent over HTTP",
  upload: "uploaded",
  follow: "from followed files",
  library: "loaded by Dissent itself",
};

export function howItCame({ format, via, key, file, sources: [source] }: ImportView): string {
  const into = via === "upload" && source !== file ? ` into ${source}` : "";
  return `${format}, ${WAYS[via]}${key ? ` by ${key}` : ""}${into}`;
}
