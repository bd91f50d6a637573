import { CountLink, Unknown } from "@/app/_components/figures";
import { Card, Section } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { type Column, Table } from "@/app/_components/table";
import { Tabs } from "@/app/_components/tabs";
import { Time } from "@/app/_components/time";
import { latest } from "@/lib/base/days";
import { count, dayName, spanName, words } from "@/lib/base/format";
import { instantsOf } from "@/lib/base/window";
import { type DecisionSeries, decisionSeries, SPLITS } from "@/lib/figures/gate/decision-series";
import { freezesOf } from "@/lib/figures/gate/freezes";
import { type GateLog, total } from "@/lib/figures/gate/gate-logs";
import { BUILT_IN_GATE, NONE_GIVEN } from "@/lib/model/events/gate";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import { DecisionsChart } from "./decisions-chart";
import type { GateView } from "./view";

interface DecisionsProps {
  view: GateView;
  gate: GateLog;
  hrefWith: (changes: Record<string, string>) => string;
}

const SPLIT_NAMES = { reason: "Reason", action_class: "Class" };
const MOST_SERIES = 40;
/** Refusals take one colour and allows another. Within each, the commonest is the strongest. */
const TINTS = [100, 70, 48, 32, 20];

export function DecisionsSection({ view: { context, query }, gate, hrefWith }: DecisionsProps) {
  const { window } = context;
  const charted = { from: latest(window.from, gate.covers?.from), to: window.to };
  const { buckets, series: all } = decisionSeries(gate.counts, charted, query.by);
  const series = all.slice(0, MOST_SERIES).map((each) => ({ ...each, fill: fillOf(each, all) }));
  const opening = (filter: EvidenceFilter) => evidenceHref({ gate: gate.name, ...filter, ...window });
  const stat = (label: string, scope: DecisionSeries["scope"], decision?: DecisionSeries["decision"]) => (
    <Stat
      label={label}
      value={<CountLink count={total(gate.counts, scope, decision)} href={opening({ scope, decision })} />}
    />
  );
  const columns: Column<(typeof series)[number]>[] = [
    {
      header: "Decision",
      className: "whitespace-nowrap",
      cell: (row) => (
        <>
          <span aria-hidden className="mr-2 inline-block size-2.5 rounded-xs" style={{ background: row.fill }} />
          {decisionName(row)}
        </>
      ),
    },
    {
      header: SPLIT_NAMES[query.by],
      cell: ({ name }) => (name ? <bdi className="wrap-anywhere">{words(name)}</bdi> : <Unknown>none given</Unknown>),
    },
    {
      header: "Count",
      numeric: true,
      cell: ({ scope, decision, name, total }) => (
        <CountLink count={total} href={opening({ scope, decision, [query.by]: name || NONE_GIVEN })} />
      ),
    },
  ];

  return (
    <Section
      title={gate.name === BUILT_IN_GATE ? "What the built-in gate decided" : `What ${gate.name} decided`}
      description={
        gate.covers ? `Its log covers ${spanName(gate.covers)}.` : "The config names it, and it has logged nothing."
      }
      actions={
        <Tabs
          label="Split decisions"
          tabs={SPLITS.map((by) => ({
            label: `By ${SPLIT_NAMES[by].toLowerCase()}`,
            href: hrefWith({ by }),
            current: by === query.by,
          }))}
        />
      }
    >
      <Stats>
        {stat("Allowed", "external", "allow")}
        {stat("Refused", "external", "refuse")}
        {total(gate.counts, "owner") > 0 && stat("To the owner", "owner")}
        {total(gate.counts, "dry_run") > 0 && stat("Dry runs", "dry_run")}
        <FreezeStat context={context} gate={gate} />
      </Stats>
      {series.length > 0 && (
        <div className="grid items-start gap-3 lg:grid-cols-[3fr_2fr]">
          <Card>
            <DecisionsChart
              buckets={buckets.map((bucket) => ({ tick: dayName(bucket.from).slice(0, -5), name: spanName(bucket) }))}
              series={series.map((row) => ({
                label: [decisionName(row).toLowerCase(), words(row.name)].filter(Boolean).join(": "),
                fill: row.fill,
                counts: row.counts,
              }))}
            />
          </Card>
          <Table
            compact
            label={`Decisions of ${gate.name}`}
            columns={columns}
            rows={series}
            rowKey={(_, index) => index}
          />
        </div>
      )}
      {all.length > series.length && (
        <p className="text-muted text-sm">{count(all.length - series.length)} rarer kinds of decision are not shown.</p>
      )}
    </Section>
  );
}

function FreezeStat({ context: { db, config, window }, gate }: { context: GateView["context"]; gate: GateLog }) {
  if (!gate.logs.freezes) return null;
  const last = freezesOf(db, gate.name, instantsOf(window, config.timezone).end).at(-1);
  if (!last) return <Stat label="Freeze" value="Off" hint="Never frozen" />;
  const since = (
    <>
      Since <Time at={last.until ?? last.since} />
    </>
  );
  return (
    <Stat
      label="Freeze"
      value={last.until === null ? "On" : "Off"}
      tone={last.until === null ? "info" : undefined}
      hint={since}
    />
  );
}

function decisionName({ scope, decision }: Pick<DecisionSeries, "scope" | "decision">): string {
  const refused = decision === "refuse";
  if (scope === "external") return refused ? "Refused" : "Allowed";
  return `${scope === "owner" ? "To the owner" : "Dry run"}${refused ? ", refused" : ""}`;
}

function fillOf(series: DecisionSeries, all: DecisionSeries[]): string {
  const colourOf = ({ scope, decision }: DecisionSeries) =>
    scope !== "external" ? "line-strong" : decision === "refuse" ? "warn" : "info";
  const rank = all.filter((other) => colourOf(other) === colourOf(series)).indexOf(series);
  return `color-mix(in srgb, var(--color-${colourOf(series)}) ${TINTS[rank] ?? TINTS.at(-1)}%, var(--color-surface))`;
}
