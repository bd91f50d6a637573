import { Settings2 } from "lucide-react";
import type { Metadata } from "next";
import { BadAddress } from "@/app/_components/bad-address";
import { ButtonLink } from "@/app/_components/button";
import { EmptyState } from "@/app/_components/empty-state";
import { PairName } from "@/app/_components/pair-name";
import { PageHeader } from "@/app/_components/section";
import { Tabs } from "@/app/_components/tabs";
import { OwnerOnly } from "@/app/_components/viewer";
import { WindowPicker } from "@/app/_components/window-picker";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { validate } from "@/lib/base/errors";
import { dayName, pairName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { dataExtent } from "@/lib/figures/pairs/extent";
import type { Report } from "@/lib/model/report";
import { currentReport } from "@/lib/services/review/report";
import { CanariesSection } from "../canaries/pair-section";
import { AccountSection } from "./account-section";
import { AxesCard } from "./axes-card";
import { BeforeAndNow } from "./before-and-now";
import { CatchSection } from "./catch-section";
import { FollowFragment } from "./follow-fragment";
import { IndependenceSection } from "./independence-section";
import { hasMisses, MissesSection } from "./misses-section";
import { RejectionsSection } from "./rejections-section";
import { Standing } from "./standing";
import { isTab, TAB_NAMES, TABS, tabHref } from "./tabs";
import { trendOf } from "./trend";
import { TrendCard } from "./trend-card";

export async function generateMetadata(props: PageProps): Promise<Metadata> {
  const { maker, checker } = await queryOf(props);
  return { title: maker && checker ? pairName({ maker, checker }) : "Pair" };
}

export default async function PairPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const { maker = "", checker = "", week, from, to, tab } = await queryOf(props);
  let report: Report;
  try {
    report = currentReport(store.db, config, requestedWindow(validate(windowQuery, { week, from, to })), now);
  } catch (error) {
    return <BadAddress title="Pair" error={error} reset={href("/pair", { maker, checker })} />;
  }
  const pair = report.pairs.find((other) => other.maker === maker && other.checker === checker);
  const header = (
    <PageHeader
      title={maker && checker ? <PairName maker={maker} checker={checker} /> : "Pair"}
      back={{ href: href("/pairs", { week, from, to }), label: "Pairs" }}
      actions={
        <>
          <WindowPicker window={report.window} latest={dataExtent(store.db, config.timezone)?.to ?? report.window.to} />
          {pair && (
            <OwnerOnly>
              <ButtonLink href={href("/pair/setup", { maker, checker })} icon={Settings2}>
                Set up
              </ButtonLink>
            </OwnerOnly>
          )}
        </>
      }
    />
  );
  if (!pair) {
    return (
      <>
        {header}
        <EmptyState title="No such pair" actions={<ButtonLink href="/pairs">See all pairs</ButtonLink>}>
          Neither the config nor any verdict up to {dayName(report.window.to)} names it. A raw name that the config
          pools is listed under its party.
        </EmptyState>
      </>
    );
  }

  const days = { week, from, to };
  const trend = trendOf(store.db, config, pair, report.window, now);
  const tabs = TAB_NAMES.filter((name) => name !== "misses" || hasMisses(pair));
  const open = isTab(tab) && tabs.includes(tab) ? tab : "account";
  const shown = { pair, report };

  return (
    <>
      {header}
      <div className="-mt-3 flex flex-col gap-3">
        <Standing {...shown} days={days} />
        <div className="grid gap-3 xl:grid-cols-2">
          <BeforeAndNow pair={pair} />
          <TrendCard pair={pair} trend={trend} />
        </div>
        <AxesCard pair={pair} days={days} />
      </div>
      <div className="-mt-2 flex flex-col gap-4">
        <Tabs
          scroll
          label="More on this pair"
          tabs={tabs.map((name) => ({ label: TABS[name], href: tabHref(pair, name, days), current: name === open }))}
        />
        {open === "account" && <AccountSection {...shown} trend={trend} />}
        {open === "catch" && <CatchSection {...shown} />}
        {open === "canaries" && <CanariesSection {...shown} />}
        {open === "misses" && <MissesSection {...shown} />}
        {open === "independence" && <IndependenceSection {...shown} />}
        {open === "rejections" && <RejectionsSection {...shown} />}
      </div>
      <FollowFragment />
    </>
  );
}
