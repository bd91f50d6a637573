import { Badge, Tag } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count, counted } from "@/lib/base/format";
import type { Preview, PreviewRow } from "@/lib/services/ingest/load/preview";
import { withoutFlags } from "@/lib/services/ingest/row/without-flags";

const columns: Column<PreviewRow>[] = [
  { header: "Line", cell: ({ line }) => `Line ${count(line)}`, className: "whitespace-nowrap text-muted" },
  {
    header: "Time",
    cell: (row) => ("event" in row ? <Time at={row.event.at} /> : <Badge tone="warn">Refused</Badge>),
  },
  {
    header: "Read as",
    wide: true,
    cell: (row) => ("event" in row ? <Fields event={row.event} /> : withoutFlags(row.message)),
  },
];

export function PreviewTable({
  preview: { rows, format, readable, skipped, refused, complete, warnings },
}: {
  preview: Preview;
}) {
  const tried = counted(readable + skipped + refused, "row");
  return (
    <>
      <p role="status" className="text-muted text-sm">
        Read as {format}. Of {complete ? "its" : "the first"} {tried}, {count(readable)} can be loaded
        {skipped > 0 && `, ${count(skipped)} would be skipped`} and {count(refused)} would be refused.
      </p>
      {warnings.map((warning) => (
        <Callout key={warning} tone="warn">
          {withoutFlags(warning)}
        </Callout>
      ))}
      <Table
        label="Preview"
        columns={columns}
        rows={rows}
        rowKey={(_, index) => index}
        empty="No row holds an event."
      />
    </>
  );
}

function Fields({ event: { type, at: _at, ...fields } }: { event: Extract<PreviewRow, { event: object }>["event"] }) {
  return (
    <span className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5">
      <Tag>{type}</Tag>
      {Object.entries(fields).map(([field, value]) => (
        <span key={field} className="wrap-anywhere">
          <span className="text-faint text-xs">{field}</span> <bdi>{String(value).slice(0, 60)}</bdi>
        </span>
      ))}
    </span>
  );
}
