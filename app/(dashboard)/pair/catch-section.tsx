import type { ReactNode } from "react";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { Card, Section } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { Term } from "@/app/_components/term";
import { count, percent, spanName } from "@/lib/base/format";
import { measuredCatch } from "@/lib/figures/canaries/claim";
import { stintName } from "@/lib/figures/wording/catch-sentences";
import { type EvidenceFilter, evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";
import type { Estimate } from "@/lib/stats/rate";
import type { PairProps } from "./props";

/** The claimed catch rate beside each measure of it, and what follows for the maker's error rate. */
export function CatchSection({ pair, report }: PairProps) {
  const { maker, checker, claims, current, before, implied_ceiling } = pair;
  const { canaries, labels, scope } = current;
  const since = stintName(current);
  const earlier = before && measuredCatch(before);
  const claimed = claims?.catch_rate;
  const link = (total: number, filter: EvidenceFilter) => (
    <CountLink
      count={total}
      href={evidenceHref({ maker, checker, ...(filter.canary ? scope.canaries : scope.labels), ...filter })}
    />
  );
  return (
    <Section
      id="catch"
      title="Claimed and measured"
      description={
        <>
          A <Term of="canary">canary</Term> or a <Term of="label">label</Term> tells what the checker should have said.{" "}
          {since && scope.labels?.from === current.since
            ? `These figures count from ${since}.`
            : `Both are scarce, so these figures cover ${spanName(report.sample_window)}.`}
        </>
      }
    >
      <Card flush>
        <Measure
          name="Claimed catch rate"
          figure={claimed === undefined ? <Unknown>no claim</Unknown> : percent(claimed)}
          claimed={claimed}
        >
          {claims && implied_ceiling !== null && implied_ceiling < 1
            ? `If the maker errs on ${percent(claims.error_rate)} as claimed, this checker catches at most ${percent(implied_ceiling)}.`
            : "The share of faults that you believe it catches."}
        </Measure>
        <Measure
          name="On canaries"
          figure={<Rate value={canaries.catch} missing="not measured" />}
          claimed={claimed}
          estimate={canaries.catch}
        >
          {canaries.bad + canaries.good === 0 ? (
            "No canary has been decided."
          ) : (
            <>
              Caught {link(canaries.caught, { canary: "caught" })} of {link(canaries.bad, { canary: "bad" })} known-bad,
              and rejected {link(canaries.false_rejections, { canary: "false_rejection" })} of{" "}
              {link(canaries.good, { canary: "good" })} known-good.
            </>
          )}
        </Measure>
        <Measure
          name="On labelled proposals"
          figure={<Rate value={labels.catch} missing="not measured" />}
          claimed={claimed}
          estimate={labels.catch}
        >
          {labels.bad + labels.good > 0 && (
            <>
              Of the bad it caught {link(labels.caught, { counted: "caught" })} and missed{" "}
              {link(labels.bad - labels.caught, { counted: "missed" })}. Of the good it rejected{" "}
              {link(labels.false_rejections, { counted: "false_rejection" })} and approved{" "}
              {link(labels.good - labels.false_rejections, { counted: "passed" })}.{" "}
            </>
          )}
          {labels.why_not}
          {labels.method === "stratified" && " The rate is weighted, since only some proposals have a label."}
        </Measure>
        {earlier && (
          <Measure
            name="Before that"
            figure={<Rate value={earlier.estimate} />}
            claimed={claimed}
            estimate={earlier.estimate}
          >
            On {earlier.source}, before {since}. It counts in no estimate.
          </Measure>
        )}
      </Card>
      <Stats>
        <Stat
          label="Maker's error rate, by canaries"
          value={<Rate value={pair.corrected_error} missing="no estimate" />}
          hint={pair.corrected_error_why_not ?? (claims && `${percent(claims.error_rate)} claimed`)}
        />
        <Stat
          label="Maker's error rate, by labels"
          value={<Rate value={labels.error} missing="no estimate" />}
          hint={claims && `${percent(claims.error_rate)} claimed`}
        />
        <Stat
          label="Faults let through"
          value={
            pair.expected_escapes === null ? <Unknown>no estimate</Unknown> : `about ${count(pair.expected_escapes)}`
          }
          hint={escapesHint(pair)}
        />
      </Stats>
    </Section>
  );
}

function escapesHint({ escapes_error_rate, current }: PairReport): string | undefined {
  const days = current.scope.verdicts;
  if (!escapes_error_rate || !days) return undefined;
  const basis =
    escapes_error_rate === "claimed"
      ? "the claimed error rate, since it catches too little to measure one"
      : "canaries";
  return `${spanName(days)}, going by ${basis}`;
}

interface MeasureProps {
  name: string;
  figure: ReactNode;
  claimed?: number;
  /** Null where it was not measured. Left out for the claim itself. */
  estimate?: Estimate | null;
  children: ReactNode;
}

/** One row of an interval plot. The scale runs from 0 to 100%, and the claim crosses every row. */
function Measure({ name, figure, claimed, estimate, children }: MeasureProps) {
  const at = (share: number) => `${share * 100}%`;
  const look = estimate && claimed !== undefined && estimate.high < claimed ? "bg-bad" : "bg-ink";
  return (
    <div className="grid break-inside-avoid items-center gap-x-8 gap-y-1 px-4 py-3 md:grid-cols-2">
      <div>
        <p className="flex justify-between gap-4 font-medium">
          {name} <span>{figure}</span>
        </p>
        <p className="text-muted text-sm">{children}</p>
      </div>
      <div aria-hidden className="flex items-center gap-2.5 text-faint text-xs">
        0%
        <div className="relative flex h-7 flex-1 items-center">
          <div className={`w-full ${estimate === null ? "hatched h-2" : "h-px bg-line-strong"}`} />
          {claimed !== undefined && (
            <div
              className={`absolute h-full -translate-x-1/2 border-l-2 ${estimate === undefined ? "border-ink" : "border-faint border-dotted"}`}
              style={{ left: at(claimed) }}
            />
          )}
          {estimate && (
            <div
              className={`absolute h-2 rounded-full opacity-30 ${look}`}
              style={{ left: at(estimate.low), right: at(1 - estimate.high) }}
            />
          )}
          {estimate && estimate.rate !== null && (
            <div
              className={`absolute size-2.5 -translate-x-1/2 rounded-full ${look}`}
              style={{ left: at(estimate.rate) }}
            />
          )}
        </div>
        100%
      </div>
    </div>
  );
}
