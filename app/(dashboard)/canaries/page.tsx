import { Bird } from "lucide-react";
import type { Metadata } from "next";
import { ActionButton } from "@/app/_components/action-button";
import { BadAddress } from "@/app/_components/bad-address";
import { ButtonLink } from "@/app/_components/button";
import { EmptyState } from "@/app/_components/empty-state";
import { Paged } from "@/app/_components/paged";
import { PairName } from "@/app/_components/pair-name";
import { PageHeader, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { WindowPicker } from "@/app/_components/window-picker";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { validate } from "@/lib/base/errors";
import { spanName } from "@/lib/base/format";
import { href, pairHref } from "@/lib/base/links";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { canaryPairs } from "@/lib/figures/canaries/tallies";
import { dataExtent } from "@/lib/figures/pairs/extent";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairReport, Report } from "@/lib/model/report";
import { pairsWithCanaries } from "@/lib/services/canaries/planting/pairs";
import { pauseOf } from "@/lib/services/canaries/planting/pause";
import { currentReport } from "@/lib/services/review/report";
import { Notices } from "./notices";
import { PairCanaries } from "./pair-section";
import { PairsTable } from "./pairs-table";
import { RecordSection } from "./record-section";
import { exampleConfig } from "./supply";

export const metadata: Metadata = { title: "Canaries" };

export default async function CanariesPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const { maker, checker, week, from, to, page } = await queryOf(props);
  let report: Report;
  try {
    report = currentReport(store.db, config, requestedWindow(validate(windowQuery, { week, from, to })), now);
  } catch (error) {
    return <BadAddress title="Canaries" error={error} reset="/canaries" />;
  }
  const configured = pairsWithCanaries(store.db, config).map(pairKey);
  const known = new Set([...configured, ...canaryPairs(store.db, config).keys()]);
  const pairs = report.pairs.filter((pair) => known.has(pairKey(pair))).sort((a, b) => shortfall(b) - shortfall(a));
  const chosen = pairs.find((pair) => pair.maker === maker && pair.checker === checker) ?? pairs[0];
  const pause = pauseOf(store.db, config);
  const latest = dataExtent(store.db, config.timezone)?.to;

  return (
    <>
      <PageHeader
        title="Canaries"
        description={
          <>
            A <Term of="canary">canary</Term> is work known to be bad or good, given to a{" "}
            <Term of="checker">checker</Term> to test it.
          </>
        }
        actions={
          <>
            {chosen && latest && <WindowPicker window={report.window} latest={latest} />}
            {chosen && !pause && <ActionButton path="/api/v1/canaries/pause">Pause all</ActionButton>}
          </>
        }
      />
      <Notices pause={pause} findings={report.findings} />
      {chosen ? (
        <>
          <Section
            title="What each checker caught"
            description={
              <>
                <Term of="catch_rate" /> (recall) and <Term of="false_rejections">false rejections</Term> (false
                positive rate) in {spanName(report.sample_window)}, worst first. Planted faults may be easier or harder
                than real ones.
              </>
            }
          >
            <Paged rows={pairs} page={Number(page) || 1}>
              {(rows) => (
                <PairsTable
                  pairs={rows}
                  hrefOf={(pair) =>
                    `${href("/canaries", { maker: pair.maker, checker: pair.checker, week, from, to, page })}#pair`
                  }
                />
              )}
            </Paged>
          </Section>
          <Section
            id="pair"
            title={<PairName maker={chosen.maker} checker={chosen.checker} />}
            actions={<ButtonLink href={pairHref(chosen, { week, from, to })}>Open the pair</ButtonLink>}
          >
            <PairCanaries pair={chosen} report={report} pauseShown />
          </Section>
          <RecordSection />
        </>
      ) : (
        <EmptyState
          icon={Bird}
          title="No pair has canaries yet"
          command={exampleConfig(report.pairs[0])}
          actions={<ButtonLink href="/config#file">Find the config file</ButtonLink>}
        >
          Say in the config how to reach a checker. Dissent then shows it known-bad and known-good proposals from a
          starter library, and counts what it catches.
        </EmptyState>
      )}
    </>
  );
}

/** How far the measured catch rate lies under the claimed one. An open alarm outranks any gap. */
function shortfall({ current: { canaries }, claims, catch_alarm, diagnosis }: PairReport): number {
  const gap = canaries.catch && claims ? claims.catch_rate - canaries.catch.rate : 0;
  return gap + (catch_alarm.open || diagnosis === "indiscriminate" ? 2 : 0);
}
