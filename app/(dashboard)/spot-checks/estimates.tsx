import { Badge } from "@/app/_components/badge";
import { CountLink, Rate, Unknown } from "@/app/_components/figures";
import { Paged } from "@/app/_components/paged";
import { PairName } from "@/app/_components/pair-name";
import { Section } from "@/app/_components/section";
import { type Column, Table } from "@/app/_components/table";
import { Term } from "@/app/_components/term";
import { percent, spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { Window } from "@/lib/base/window";
import { canariesLookEasy } from "@/lib/figures/findings/easy-canaries";
import { stintName } from "@/lib/figures/wording/catch-sentences";
import { pairKey } from "@/lib/model/config/pairs";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";

interface EstimatesProps {
  pairs: PairReport[];
  window: Window;
  week: string;
  page: number;
}

const ON_CANARIES: Column<PairReport> = {
  header: "Catch, on canaries",
  numeric: true,
  cell: ({ current }) => <Rate stacked value={current.canaries.catch} />,
};

/** What the labels measure, beside the claims and the canaries. */
export function Estimates({ pairs, window, week, page }: EstimatesProps) {
  const labelCount = ({ current: { labels } }: PairReport) => labels.bad + labels.good;
  const rows = pairs
    .filter((pair) => (pair.last_active ?? "") >= window.from)
    .sort(
      (a, b) =>
        Number(canariesLookEasy(b.current)) - Number(canariesLookEasy(a.current)) || labelCount(b) - labelCount(a),
    );
  if (rows.length === 0) return null;
  return (
    <Section
      title="What the labels show"
      description={
        <>
          <Term of="claims" /> beside what was measured in {spanName(window)}. A <Term of="catch_rate">catch rate</Term>{" "}
          (recall) by labels needs 10 labelled approvals and 10 labelled rejections. Choose a pair to draw from it
          alone.
        </>
      }
    >
      <Paged rows={rows} page={page}>
        {(shown) => (
          <Table
            label="Measured and claimed rates"
            rows={shown}
            rowKey={pairKey}
            columns={[
              { header: "Pair", cell: (pair) => <PairCell pair={pair} week={week} /> },
              { header: "Labelled bad", numeric: true, cell: (pair) => <BadLabels pair={pair} /> },
              { header: "Errs, claimed", numeric: true, cell: ({ claims }) => claimed(claims?.error_rate) },
              {
                header: "Errs, by labels",
                numeric: true,
                cell: ({ current }) => <Rate stacked value={current.labels.error} />,
              },
              { header: "Catch, claimed", numeric: true, cell: ({ claims }) => claimed(claims?.catch_rate) },
              {
                header: "Catch, by labels",
                numeric: true,
                cell: ({ current }) => <Rate stacked value={current.labels.catch} />,
              },
              ...(shown.some(({ current }) => current.canaries.catch) ? [ON_CANARIES] : []),
            ]}
          />
        )}
      </Paged>
    </Section>
  );
}

function claimed(share?: number) {
  return share === undefined ? <Unknown>not set</Unknown> : percent(share);
}

function PairCell({ pair, week }: { pair: PairReport; week: string }) {
  const { maker, checker, current } = pair;
  const { labels } = current;
  return (
    <div className="flex flex-col items-start gap-0.5">
      <PairName maker={maker} checker={checker} href={href("/spot-checks", { maker, checker, week })} />
      {canariesLookEasy(pair.current) && <Badge tone="warn">Canaries look easier than real faults</Badge>}
      {current.since && <span className="font-normal text-muted text-xs">Since {stintName(current)}</span>}
      {labels.why_not && labels.bad + labels.good > 0 && (
        <span className="font-normal text-muted text-xs">{labels.why_not}</span>
      )}
    </div>
  );
}

function BadLabels({ pair: { maker, checker, current } }: { pair: PairReport }) {
  const { labels, scope } = current;
  const link = (count: number, counted: "caught" | "missed") => (
    <CountLink count={count} href={evidenceHref({ maker, checker, counted, ...scope.labels })}>
      {counted}
    </CountLink>
  );
  if (labels.bad === 0) return "0";
  return (
    <>
      {link(labels.caught, "caught")}, {link(labels.bad - labels.caught, "missed")}
    </>
  );
}
