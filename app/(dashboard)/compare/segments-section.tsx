import Form from "next/form";
import { Badge } from "@/app/_components/badge";
import { Button, ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { Select } from "@/app/_components/fields";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Term } from "@/app/_components/term";
import { count, counted, spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { ComparedChecker, Comparison, Segment } from "@/lib/model/comparison";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import { scopeOf, scoreColumns, undecidedColumns, WeightedNote } from "./score-columns";

const SHOWN_SPOTS = 3;
const SHOWN_SEGMENTS = 12;

/** `given` is the page's query. Its `segments_of` names the checker whose segments are shown. */
export function SegmentsSection({ comparison, given }: { comparison: Comparison; given: Record<string, string> }) {
  const { by, tags, blind_spots, checkers } = comparison;
  const shown =
    checkers.find(({ checker }) => checker === (given.segments_of ?? comparison.replacement?.checker)) ??
    checkers.find(({ segments }) => segments.some(({ blind_spot }) => blind_spot)) ??
    checkers.find(({ segments }) => segments.length > 0) ??
    checkers.find(({ checker }) => checker === blind_spots[0]?.checker) ??
    checkers[0];
  const spots = blind_spots.map(({ checker, tag, value, summary }) => (
    <Callout
      key={JSON.stringify([checker, tag, value])}
      tone="warn"
      actions={
        !(tag === by && checker === shown?.checker && comparison.source === "labels") && (
          <ButtonLink
            href={`${href("/compare", { ...given, source: undefined, by: tag, segments_of: checker })}#segments`}
          >
            See its segments
          </ButtonLink>
        )
      }
    >
      {summary}
    </Callout>
  ));
  const choices = [...new Set([...tags, ...(by ? [by] : [])])];
  if (choices.length === 0) return null;
  const { by: _by, segments_of: _of, source: _source, ...carried } = given;
  return (
    <Section
      id="segments"
      title="Where is it blind?"
      description="One checker's rates for each kind of work, as your logs tag it."
    >
      {spots.slice(0, SHOWN_SPOTS)}
      {spots.length > SHOWN_SPOTS && (
        <Disclosure summary={counted(spots.length - SHOWN_SPOTS, "more blind spot")}>
          {spots.slice(SHOWN_SPOTS)}
        </Disclosure>
      )}
      <Form
        action="/compare"
        scroll={false}
        key={`${by} ${shown?.checker}`}
        className="flex flex-wrap items-end gap-2 print:hidden"
      >
        {Object.entries(carried).map(([name, value]) => (
          <input key={name} type="hidden" name={name} value={value} />
        ))}
        <Choose
          label="Segments of"
          name="segments_of"
          value={shown?.checker}
          among={checkers.map(({ checker }) => checker)}
        />
        <Choose label="By tag" name="by" value={by ?? blind_spots[0]?.tag} among={choices} />
        <Button type="submit">Split</Button>
      </Form>
      {by && shown && <Segments comparison={comparison} row={shown} tag={by} />}
    </Section>
  );
}

function Choose({ label, name, value, among }: { label: string; name: string; value?: string; among: string[] }) {
  return (
    <Select label={label} name={name} defaultValue={value} className="flex-1 basis-40 sm:max-w-72">
      {among.map((choice) => (
        <option key={choice} value={choice}>
          {choice}
        </option>
      ))}
    </Select>
  );
}

function Segments({ comparison, row, tag }: { comparison: Comparison; row: ComparedChecker; tag: string }) {
  const { checker, segments, segments_left_out, weighted } = row;
  const filterOf = ({ value }: Segment): EvidenceFilter => ({ checker, tag, tag_value: value });
  const read = (segment: Segment): [Segment, EvidenceFilter] => [
    segment,
    { ...scopeOf(comparison), ...filterOf(segment), checker: segment.rerun ? `${checker}@${segment.value}` : checker },
  ];
  const days = segments.find(({ disagreement }) => disagreement)?.disagreement;
  const disagreement: Column<Segment> = {
    header: "Disagreement",
    control: <Term of="disagreement" />,
    numeric: true,
    cell: (segment) => {
      if (!segment.disagreement) return <Unknown>no verdicts</Unknown>;
      const { from, to, decided, disagreed } = segment.disagreement;
      const filter = { ...filterOf(segment), maker: comparison.maker ?? undefined, from, to };
      return (
        <>
          <Rate value={segment.disagreement} />
          <span className="block text-xs">
            <CountLink count={disagreed} href={evidenceHref({ ...filter, counted: "disagreed" })} />
            <span className="text-faint"> of </span>
            <CountLink count={decided} href={evidenceHref({ ...filter, counted: "decided" })} />
          </span>
        </>
      );
    },
  };
  const columns: Column<Segment>[] = [
    {
      header: "Segment",
      cell: ({ value, blind_spot, rerun }) => (
        <>
          <bdi className="wrap-anywhere font-medium">{value}</bdi> {blind_spot && <Badge tone="warn">Blind spot</Badge>}
          {rerun && <span className="block text-faint text-xs">Includes proposals that it judged again.</span>}
        </>
      ),
    },
    ...scoreColumns(read).filter(({ header }) => header !== "Kappa"),
    ...undecidedColumns(segments, read),
    ...(days ? [disagreement] : []),
  ];
  const table = (label: string, rows: Segment[]) => (
    <Table
      label={label}
      rows={rows}
      rowKey={({ value }) => value}
      columns={columns}
      empty={
        <span className="wrap-anywhere">{`None of ${checker}'s answers on ${comparison.source} has the tag ${tag}.`}</span>
      }
    />
  );
  const rest = segments.slice(SHOWN_SEGMENTS);
  return (
    <>
      {table(`${checker} by ${tag}`, segments.slice(0, SHOWN_SEGMENTS))}
      {rest.length > 0 && (
        <Disclosure summary={counted(rest.length, "more segment")}>{table("More segments", rest)}</Disclosure>
      )}
      {segments.length > 0 && (
        <p className="max-w-3xl text-muted text-sm">
          The weakest come first.
          {segments_left_out > 0 && ` The ${count(segments_left_out)} with the fewest answers are left out.`}
          {days && ` Disagreement covers all its verdicts, labelled or not, ${spanName(days)}.`}
        </p>
      )}
      {weighted && segments.length > 0 && <WeightedNote />}
    </>
  );
}
