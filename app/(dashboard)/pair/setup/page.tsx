import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { EmptyState } from "@/app/_components/empty-state";
import { PairName } from "@/app/_components/pair-name";
import { PageHeader } from "@/app/_components/section";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { dayOf, daysBetween } from "@/lib/base/days";
import { pairHref } from "@/lib/base/links";
import { lastDays } from "@/lib/base/window";
import { countsIn, type DayCounts } from "@/lib/figures/pairs/days";
import { floorReport, floorsOf } from "@/lib/figures/pairs/floor";
import { pairHistory } from "@/lib/figures/pairs/history";
import { pairKey } from "@/lib/model/config/pairs";
import { answersOf, suggestionFor } from "@/lib/services/setup/pair-setup";
import { SetupForm } from "./setup-form";

export const metadata = { title: "Set up a pair" };

const VOLUME_DAYS = 28;

export default async function PairSetupPage(props: PageProps) {
  const { store, config, now, isOwner } = await requireViewer();
  const { maker = "", checker = "" } = await queryOf(props);
  const today = dayOf(now, config.timezone);
  const history = pairHistory(store.db, config, { maker, checker }, today);
  if (!history) {
    return (
      <>
        <PageHeader title="Set up a pair" />
        <EmptyState title="No such pair" actions={<ButtonLink href="/pairs">See all pairs</ButtonLink>}>
          Pairs are found in the logs. Open one, and choose Set up.
        </EmptyState>
      </>
    );
  }
  const { settings, days } = history;
  const { alarm } = floorReport(days, floorsOf(settings.claims), [], { config, window: lastDays(1, today) });
  return (
    <>
      <PageHeader
        title={
          <>
            Set up <PairName maker={maker} checker={checker} />
          </>
        }
        description="Say what you believe, and how the checker is built. Dissent then tests your answers against the logs."
        back={{ href: pairHref(history), label: "Pair" }}
      />
      {!isOwner && <Callout tone="neutral">Only the owner can change these answers.</Callout>}
      <SetupForm
        key={pairKey(history)}
        pair={{ maker, checker }}
        answers={answersOf(config, history, today)}
        families={config.families}
        offer={suggestionFor(store, history, now)}
        today={today}
        perDay={verdictsPerDay(days)}
        alarmOpen={alarm.open}
        falseAlarmsPerYear={config.alerts.false_alarms_per_year}
      />
    </>
  );
}

/** Over the pair's last four weeks of activity, or all of it if that is shorter. */
function verdictsPerDay(days: DayCounts[]): number {
  const [first, last] = [days[0]?.day, days.at(-1)?.day];
  if (!first || !last) return 0;
  const length = Math.min(VOLUME_DAYS, daysBetween(first, last) + 1);
  return countsIn(days, lastDays(length, last)).decided / length;
}
