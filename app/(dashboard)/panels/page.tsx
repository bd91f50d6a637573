import Link from "next/link";
import { BadAddress } from "@/app/_components/bad-address";
import { EmptyState } from "@/app/_components/empty-state";
import { Paged } from "@/app/_components/paged";
import { PageHeader } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { WindowPicker } from "@/app/_components/window-picker";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { groupBy } from "@/lib/base/collections";
import { validate } from "@/lib/base/errors";
import { spanName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { dataExtent } from "@/lib/figures/pairs/extent";
import type { Report } from "@/lib/model/report";
import { currentPanelCosts } from "@/lib/services/compare/current";
import { currentReport } from "@/lib/services/review/report";
import { PanelSection } from "./panel-section";

export const metadata = { title: "Panels" };

const EXAMPLE = "panels:\n  board: { seats: [product, safety, architecture], needs: 2 }";

export default async function PanelsPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const query = await queryOf(props);
  let report: Report;
  try {
    report = currentReport(store.db, config, requestedWindow(validate(windowQuery, query)), now);
  } catch (error) {
    return <BadAddress title="Panels" error={error} reset="/panels" />;
  }
  const latest = dataExtent(store.db, config.timezone)?.to;
  const costs = new Map(currentPanelCosts(store.db, config, report.window, now));
  // One set of checkers is measured on labels and on canaries apart, and shown together.
  const panels = [...groupBy(report.panels, ({ id, source }) => id.slice(source.length))];
  return (
    <>
      <PageHeader
        title="Panels"
        description={
          <>
            A <Term of="panel">panel</Term> is several checkers of the same work. See what they catch together, and how
            much good work that costs.
            {panels.length > 0 && (
              <>
                {" "}
                <Term of="label">Labels</Term> and <Term of="canary">canaries</Term> cover{" "}
                {spanName(report.sample_window)}.{" "}
                <Link href={href("/compare", { ...report.window })} className="link">
                  Compare
                </Link>{" "}
                finds the best twos and threes.
              </>
            )}
          </>
        }
        actions={latest && <WindowPicker window={report.window} latest={latest} />}
      />
      {panels.length === 0 && (
        <EmptyState title="No panels yet" command={EXAMPLE}>
          A panel appears when two checkers have judged the same canary, or the same proposal labelled bad. If your
          checkers vote, declare the panel in the config, and its joint verdict is watched too.
        </EmptyState>
      )}
      <Paged rows={panels} page={Number(query.page) || 1}>
        {(shown) =>
          shown.map(([key, measures]) => <PanelSection key={key} measures={measures} costs={costs} report={report} />)
        }
      </Paged>
    </>
  );
}
