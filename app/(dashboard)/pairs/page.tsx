import { Search } from "lucide-react";
import type { Metadata } from "next";
import Form from "next/form";
import { redirect } from "next/navigation";
import { BadAddress } from "@/app/_components/bad-address";
import { Button, ButtonLink } from "@/app/_components/button";
import { EmptyState } from "@/app/_components/empty-state";
import { Input } from "@/app/_components/fields";
import { PageHeader } from "@/app/_components/section";
import { Tabs } from "@/app/_components/tabs";
import { Term } from "@/app/_components/term";
import { WindowPicker } from "@/app/_components/window-picker";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { validate } from "@/lib/base/errors";
import { href } from "@/lib/base/links";
import { requestedWindow } from "@/lib/base/window";
import { dataExtent } from "@/lib/figures/pairs/extent";
import { namedPairs, type PairsQuery, pairsQuery, suitsGrid } from "@/lib/figures/wording/list";
import type { Report } from "@/lib/model/report";
import { currentReport } from "@/lib/services/review/report";
import { IndependenceMap } from "./independence-map";
import { PairGrid } from "./pair-grid";
import { PairList } from "./pair-list";
import { type HrefWith, StateFilter } from "./state-filter";

export const metadata: Metadata = { title: "Pairs" };

const VIEWS = { list: "List", independence: "Independence", grid: "Grid" };

export default async function PairsPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const { page: _page, ...given } = await queryOf(props);
  if (given.view === "checkers") redirect(href("/compare", { week: given.week, from: given.from, to: given.to }));
  let query: PairsQuery;
  let report: Report;
  try {
    query = validate(pairsQuery, await queryOf(props));
    report = currentReport(store.db, config, requestedWindow(query), now);
  } catch (error) {
    return <BadAddress title="Pairs" error={error} reset="/pairs" />;
  }
  const hrefWith: HrefWith = (changes) => href("/pairs", { ...given, ...changes });
  const latest = dataExtent(store.db, config.timezone)?.to;
  const named = namedPairs(report, query);
  const rows = named.filter(({ state }) => !query.show || state === query.show);
  const header = (
    <PageHeader
      title="Pairs"
      description={
        <>
          Each <Term of="maker">maker</Term> with each <Term of="checker">checker</Term> of its work. After a change of
          model or a fall, rates count from that day.
        </>
      }
      actions={latest && <WindowPicker window={report.window} latest={latest} />}
    />
  );
  if (report.pairs.length === 0) {
    return (
      <>
        {header}
        <EmptyState
          title={latest ? "No pair had given a verdict by the end of these days" : "No pairs yet"}
          command="dissent ingest verdicts.jsonl"
          actions={<ButtonLink href="/sources">Add a source</ButtonLink>}
        >
          A pair appears as soon as a log names a maker, a checker and a verdict.
        </EmptyState>
      </>
    );
  }

  const views = Object.entries(VIEWS).filter(
    ([view]) => view !== "grid" || view === query.view || suitsGrid(report.pairs),
  );
  return (
    <>
      {header}
      <div className="flex flex-col gap-3">
        <div className="flex flex-wrap items-center justify-between gap-3">
          <Tabs
            label="View"
            tabs={views.map(([view, label]) => ({
              label,
              href: hrefWith({ view }),
              current: view === query.view,
            }))}
          />
          <Form action="/pairs" scroll={false} role="search" className="flex gap-2 max-sm:w-full print:hidden">
            {Object.entries(given).map(
              ([name, value]) => name !== "q" && <input key={name} type="hidden" name={name} value={value} />,
            )}
            <Input
              key={query.q}
              hideLabel
              label="Maker or checker"
              placeholder="Maker or checker"
              type="search"
              name="q"
              defaultValue={query.q}
              className="flex-1 sm:w-64"
            />
            <Button type="submit" icon={Search}>
              Find
            </Button>
          </Form>
        </div>
        <StateFilter rows={named} query={query} hrefWith={hrefWith} />
        {query.view === "list" && <PairList rows={rows} query={query} hrefWith={hrefWith} />}
        {query.view === "independence" && <IndependenceMap rows={rows} query={query} hrefWith={hrefWith} />}
        {query.view === "grid" && <PairGrid rows={rows} query={query} />}
      </div>
    </>
  );
}
