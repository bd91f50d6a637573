import Link from "next/link";
import { BadAddress } from "@/app/_components/bad-address";
import { ButtonLink } from "@/app/_components/button";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader } from "@/app/_components/section";
import { Tabs } from "@/app/_components/tabs";
import { Term } from "@/app/_components/term";
import { WindowPicker } from "@/app/_components/window-picker";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { validate } from "@/lib/base/errors";
import { spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { dataExtent } from "@/lib/figures/pairs/extent";
import { isUndatedBenchmark } from "@/lib/figures/pairs/undated";
import { type Comparison, comparisonQuery } from "@/lib/model/comparison";
import { currentComparison } from "@/lib/services/compare/current";
import { PanelsSection } from "./panels-section";
import { RankingSection, wasGiven } from "./ranking-section";
import { ReplacementSection } from "./replacement-section";
import { SegmentsSection } from "./segments-section";
import { ThresholdsSection } from "./thresholds-section";
import { VersusSection } from "./versus-section";

export const metadata = { title: "Compare" };

const SOURCES = { labels: "On labelled work", canaries: "On canaries" };

export default async function ComparePage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  let given = await queryOf(props);
  let comparison: Comparison;
  const compared = () =>
    currentComparison(store.db, config, validate(comparisonQuery, { a: given.checker, ...given }), now);
  try {
    comparison = compared();
    // The best checker of some other maker's work is no replacement, so it is left off the page.
    const [maker, ...others] =
      comparison.checkers.find(({ checker }) => checker === comparison.replacement?.checker)?.makers ?? [];
    if (maker && others.length === 0 && !comparison.maker) {
      given = { ...given, maker };
      comparison = compared();
    }
  } catch (error) {
    return <BadAddress title="Compare" error={error} reset="/compare" />;
  }
  const latest = dataExtent(store.db, config.timezone)?.to;
  const { checkers, replacement, sample_window, source, maker } = comparison;
  const isMeasured = checkers.some(wasGiven);
  const header = (
    <PageHeader
      title="Compare"
      back={
        maker || replacement ? { href: href("/compare", { ...comparison.window }), label: "All checkers" } : undefined
      }
      description={
        <>
          Which <Term of="checker">checker</Term> should you use
          {maker && (
            <>
              {" "}
              for <bdi>{maker}</bdi>
            </>
          )}
          ?
          {isMeasured && (
            <>
              {" "}
              Scored on {source === "labels" ? <Term of="label">labels</Term> : <Term of="canary">canaries</Term>},{" "}
              {spanName(sample_window)}.
            </>
          )}
        </>
      }
      actions={latest && <WindowPicker window={comparison.window} latest={latest} />}
    />
  );
  if (checkers.length === 0) {
    return (
      <>
        {header}
        <EmptyState
          title="No checkers yet"
          command="dissent ingest verdicts.jsonl labels.jsonl"
          actions={<ButtonLink href="/sources">Add a source</ButtonLink>}
        >
          Checkers are compared on work that is known to be good or bad: proposals with a <Term of="label">label</Term>,
          or <Term of="canary">canaries</Term>.
        </EmptyState>
      </>
    );
  }
  const versus = (isMeasured || comparison.versus) && <VersusSection comparison={comparison} given={given} />;
  return (
    <>
      {header}
      {Object.keys(given).length === 0 && isUndatedBenchmark(store.db) && (
        <p className="-mt-5 text-muted text-sm">
          These verdicts came without times, so Dissent opens here. Their states and findings are in{" "}
          <Link href="/?week=latest" prefetch={false} className="link">
            the review
          </Link>
          .
        </p>
      )}
      {replacement && <ReplacementSection replacement={replacement} given={given} />}
      {comparison.sources.some((other) => other !== source) && (
        <Tabs
          label="Evidence"
          tabs={Object.entries(SOURCES).map(([source, label]) => ({
            label,
            href: href("/compare", { ...given, source, page: undefined }),
            current: source === comparison.source,
          }))}
        />
      )}
      {comparison.versus && versus}
      <RankingSection comparison={comparison} page={Number(given.page) || 1} />
      {!comparison.versus && versus}
      <SegmentsSection comparison={comparison} given={given} />
      {comparison.panels.length > 0 && <PanelsSection comparison={comparison} />}
      <ThresholdsSection thresholds={comparison.thresholds} />
    </>
  );
}
