import { Callout } from "@/app/_components/callout";
import { Section } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { requireViewer } from "@/app/_server/viewer";
import { count, percent, percentRange } from "@/lib/base/format";
import { breakdownOf } from "@/lib/figures/canaries/breakdown";
import { stintName } from "@/lib/figures/wording/catch-sentences";
import { easyLibraryWarning, rejectsGoodWarning } from "@/lib/figures/wording/flattered-catch";
import type { CanaryFigures, PairReport, Report } from "@/lib/model/report";
import { pauseOf } from "@/lib/services/canaries/planting/pause";
import { canaryStatusOf } from "@/lib/services/canaries/status";
import { type Rate, rate } from "@/lib/stats/rate";
import { Breakdown } from "./breakdown";
import { ClaimBadge } from "./claim-badge";
import { CanaryCount, CaughtOf, RejectedOf, scopeOf } from "./count-link";
import { Failures } from "./failures";
import { PauseNotice } from "./notices";
import { Supply } from "./supply";

const UNCOUNTED = [
  ["inconclusive", "with no clear verdict"],
  ["unanswered", "unanswered"],
  ["withdrawn", "withdrawn"],
] as const;

interface PairProps {
  pair: PairReport;
  report: Report;
}

export function CanariesSection(props: PairProps) {
  return (
    <Section
      id="canaries"
      title="Canaries"
      description="Work known to be bad or good, and what the checker made of it."
    >
      <PairCanaries {...props} />
    </Section>
  );
}

/** How a pair gets its canaries, what it caught by category and over time, and what it got wrong. */
export async function PairCanaries({ pair, report, pauseShown }: PairProps & { pauseShown?: boolean }) {
  const { store, config, now } = await requireViewer();
  const { current, before, claims } = pair;
  const { canaries } = current;
  const { bad, good, false_rejections } = canaries;
  const uncounted = UNCOUNTED.filter(([canary]) => canaries[canary] > 0);
  const pause = pauseOf(store.db, config);
  const status = canaryStatusOf(store, config, pair, now);
  const scope = scopeOf(pair);
  const breakdown = breakdownOf(store.db, config, pair, report.sample_window);
  const falseRejection = rate(false_rejections, good);
  const { mutants, library } = breakdown.sources;
  const warnings = [rejectsGoodWarning(canaries), easyLibraryWarning(breakdown.sources)].filter(
    (warning) => warning !== undefined,
  );

  return (
    <>
      {pause && status.via && !pauseShown && <PauseNotice pause={pause} />}
      <Supply status={status} pause={pause} />
      {warnings.map(({ title, detail }) => (
        <Callout key={title} tone="warn" title={title}>
          {detail}
        </Callout>
      ))}
      {bad + good > 0 && (
        <Stats>
          <Stat
            label="Known-bad caught"
            value={<CaughtOf {...canaries} scope={scope} />}
            hint={
              <>
                {canaries.catch ? withInterval(canaries.catch) : "None tried"}
                {claims && `, against ${percent(claims.catch_rate)} claimed`}
              </>
            }
          />
          <Stat
            label="Known-good rejected"
            value={<RejectedOf {...canaries} scope={scope} />}
            hint={falseRejection ? withInterval(falseRejection) : "With none tried, rejecting everything looks perfect"}
          />
          <Stat label="Against the claim" value={<ClaimBadge pair={pair} />} />
        </Stats>
      )}
      {uncounted.length > 0 && (
        <p className="text-muted text-sm">
          Not counted:{" "}
          {uncounted.map(([canary, words], index) => (
            <span key={canary}>
              {index > 0 && ", "}
              <CanaryCount count={canaries[canary]} canary={canary} scope={scope} /> {words}
            </span>
          ))}
          .
        </p>
      )}
      {mutants.bad + library.bad > 0 && (
        <p className="text-sm">
          Altered copies of real work: {caughtText(mutants)}. Library items: {caughtText(library)}.
        </p>
      )}
      {before && before.canaries.bad > 0 && (
        <p className="wrap-anywhere text-muted text-sm">
          Only canaries since {stintName(current)} count. Before that it caught{" "}
          <CaughtOf
            {...before.canaries}
            scope={{ maker: pair.maker, checker: pair.checker, ...before.scope.canaries }}
          />
          .
        </p>
      )}
      {breakdown.periods.length > 0 && <Breakdown breakdown={breakdown} scope={scope} />}
      <Failures latest={breakdown.latest} figures={canaries} scope={scope} />
    </>
  );
}

function caughtText({ caught, bad, catch: share }: Pick<CanaryFigures, "caught" | "bad" | "catch">): string {
  return share ? `caught ${count(caught)} of ${count(bad)}, ${withInterval(share)}` : "none tried";
}

function withInterval(share: Rate): string {
  return `${percent(share.rate)} (${percentRange(share)})`;
}
