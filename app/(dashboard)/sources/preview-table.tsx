import { Badge, Tag } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count, counted, percent } from "@/lib/base/format";
import type { Preview, PreviewRow } from "@/lib/services/ingest/load/preview";
import type { CheckerRate } from "@/lib/services/ingest/load/survey";
import { withoutFlags } from "@/lib/services/ingest/row/without-flags";

/** An event keeps its line of text, but not its row in a sheet. */
const whereColumn = (isStored: boolean): Column<PreviewRow> => ({
  header: "Where",
  cell: ({ line, row }) => (isStored ? `Line ${count(line)}` : `Row ${count(row ?? line)}`),
  className: "whitespace-nowrap text-muted",
});

const columns: Column<PreviewRow>[] = [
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

const rateColumns: Column<CheckerRate>[] = [
  { header: "Checker", cell: ({ checker }) => <bdi className="wrap-anywhere">{checker}</bdi> },
  { header: "Rejected", numeric: true, cell: ({ disagreed, decided }) => `${count(disagreed)} of ${count(decided)}` },
  { header: "Rate", numeric: true, cell: ({ rate }) => (rate === null ? "none" : percent(rate)) },
  { header: "No verdict", numeric: true, cell: ({ undecided }) => count(undecided) },
];

/** `isStored` is for the rows of an import that is being corrected. */
export function PreviewTable({ preview, isStored }: { preview: Preview; isStored: boolean }) {
  const {
    rows,
    format,
    readable,
    skipped,
    refused,
    duplicate,
    corrected,
    stored_unreadable,
    checkers,
    unread,
    complete,
    warnings,
  } = preview;
  const tried = counted(readable + skipped + refused, "row");
  return (
    <>
      {checkers.length > 0 && (
        <Table
          label="Rejection rates"
          columns={checkers.some(({ undecided }) => undecided > 0) ? rateColumns : rateColumns.slice(0, -1)}
          rows={checkers}
          rowKey={({ checker }) => checker}
          compact
        />
      )}
      <p role="status" className="text-muted text-sm">
        Read as {format}. Of {complete ? "its" : "the first"} {tried}, {count(readable)} can be{" "}
        {isStored ? "read" : "loaded"}
        {skipped > 0 && `, ${count(skipped)} would be skipped`} and {count(refused)} would be refused.
        {!isStored && duplicate > 0 && ` ${count(duplicate)} ${duplicate === 1 ? "is" : "are"} already stored.`}
        {(isStored || corrected > 0) && ` ${count(corrected)} would be corrected.`}
        {!complete && " Reading the rest…"}
      </p>
      {unread.length > 0 && <p className="wrap-anywhere text-muted text-sm">Left unread: {unread.join(", ")}.</p>}
      {isStored && stored_unreadable > 0 && (
        <Callout tone="bad">
          This mapping cannot read {counted(stored_unreadable, "stored row")}, and a correction may lose none.
        </Callout>
      )}
      {warnings.map((warning) => (
        <Callout key={warning} tone="warn">
          {withoutFlags(warning)}
        </Callout>
      ))}
      <Table
        label="Preview"
        columns={[whereColumn(isStored), ...columns]}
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
