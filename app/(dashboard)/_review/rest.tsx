import type { ReactNode } from "react";
import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Code } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { PairName } from "@/app/_components/pair-name";
import { Actions, Section } from "@/app/_components/section";
import { Sentences } from "@/app/_components/sentences";
import type { Tone } from "@/app/_components/tone";
import { count, counted, someOf } from "@/lib/base/format";
import { href, pairHref } from "@/lib/base/links";
import { DORMANT_DAYS } from "@/lib/figures/report/concern";
import { pairProse } from "@/lib/figures/wording/sentences";
import { titleOf } from "@/lib/model/catalogue/alerts";
import type { State } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairReport, Report } from "@/lib/model/report";
import { restOf } from "@/lib/services/review/rest";

const PAIRS_LISTED = 25;

/** What asks nothing of the owner, folded. */
export function TheRest({ report }: { report: Report }) {
  const { fine, tooFew, dormant, passed, notCheckable } = restOf(report);

  const unsettled = fine.filter(({ diagnosis }) => diagnosis !== "corroborated").length;
  return (
    <>
      {tooFew.length + dormant.length + notCheckable.length > 0 && (
        <Section title="Not known" description="Neither good nor bad: the data cannot say.">
          {tooFew.length > 0 && (
            <Fold tone="unknown" summary={`${counted(tooFew.length, "pair")} gave too few verdicts to tell`}>
              <Pairs pairs={tooFew} concern="insufficient" report={report} />
            </Fold>
          )}
          {dormant.length > 0 && (
            <Fold
              tone="unknown"
              summary={`${counted(dormant.length, "pair")} gave no verdict in ${DORMANT_DAYS / 7} weeks`}
            >
              <Pairs pairs={dormant} concern="dormant" report={report} />
            </Fold>
          )}
          {notCheckable.length > 0 && (
            <Fold
              tone="unknown"
              summary={`${counted(notCheckable.length, "kind of check", "kinds of check")} could not run`}
            >
              {notCheckable.map(({ kind, missing, subjects }) => (
                <Line key={kind + missing} name={titleOf(kind)}>
                  The log lacks <Code>{missing}</Code> for {someOf(subjects)}.
                </Line>
              ))}
            </Fold>
          )}
        </Section>
      )}
      {fine.length + passed.length > 0 && (
        <Section id="fine" title="Fine">
          {fine.length > 0 && (
            <Fold
              tone="good"
              summary={`${counted(fine.length, "pair clears its", "pairs clear their")} floor${unsettled > 0 ? `, ${count(unsettled)} with a catch rate still unproven` : ""}`}
            >
              <Pairs pairs={fine} concern="ok" report={report} />
            </Fold>
          )}
          {passed.length > 0 && (
            <Fold tone="good" summary={`${counted(passed.length, "kind of check", "kinds of check")} passed`}>
              {passed.map(({ kind, checked, subjects }) => (
                <Line key={kind} name={titleOf(kind)}>
                  None in {counted(checked, "event")}, for {someOf(subjects)}.
                </Line>
              ))}
            </Fold>
          )}
        </Section>
      )}
    </>
  );
}

function Fold({ tone, summary, children }: { tone: Tone; summary: string; children: ReactNode }) {
  const line = (
    <span className="flex gap-2">
      <ToneIcon tone={tone} className="mt-[3px]" />
      {summary}
    </span>
  );
  return (
    <Disclosure boxed summary={line}>
      {children}
    </Disclosure>
  );
}

function Pairs({ pairs, concern, report }: { pairs: PairReport[]; concern: State; report: Report }) {
  const { window } = report;
  return (
    <>
      {pairs.slice(0, PAIRS_LISTED).map((pair) => (
        <Line
          key={pairKey(pair)}
          name={<PairName maker={pair.maker} checker={pair.checker} href={pairHref(pair, { ...window })} />}
        >
          <Sentences prose={pairProse(pair, report)} />
        </Line>
      ))}
      {pairs.length > PAIRS_LISTED && (
        <Actions>
          <ButtonLink href={href("/pairs", { show: concern, ...window })}>See the rest</ButtonLink>
        </Actions>
      )}
    </>
  );
}

function Line({ name, children }: { name: ReactNode; children: ReactNode }) {
  return (
    <p className="wrap-anywhere break-inside-avoid text-sm">
      <span className="block font-medium">{name}</span>
      <span className="text-muted">{children}</span>
    </p>
  );
}
