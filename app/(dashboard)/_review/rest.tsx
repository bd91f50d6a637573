import type { ReactNode } from "react";
import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Code } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { PairName } from "@/app/_components/pair-name";
import { Actions, Section } from "@/app/_components/section";
import { Sentences } from "@/app/_components/sentences";
import type { Tone } from "@/app/_components/tone";
import { counted, someOf } from "@/lib/base/format";
import { href, pairHref } from "@/lib/base/links";
import { DORMANT_DAYS } from "@/lib/figures/report/state";
import { pairProse } from "@/lib/figures/wording/sentences";
import { titleOf } from "@/lib/model/catalogue/alerts";
import type { State } from "@/lib/model/catalogue/states";
import { pairKey } from "@/lib/model/config/pairs";
import type { PairReport, Report } from "@/lib/model/report";
import type { Review } from "@/lib/services/review/review";

const PAIRS_LISTED = 25;

/** What asks nothing of the owner, folded. */
export function TheRest({ review: { report, rest } }: { review: Review }) {
  const { sound, untested, tooFew, dormant, passed, notCheckable } = rest;
  return (
    <>
      {untested.length + tooFew.length + dormant.length + notCheckable.length > 0 && (
        <Section title="Not known" description="Neither good nor bad: the data cannot say.">
          {untested.length > 0 && (
            <Fold
              tone="neutral"
              summary={`${counted(untested.length, "pair clears its", "pairs clear their")} floor, with a catch rate still untested`}
            >
              <Pairs pairs={untested} state="untested" report={report} />
            </Fold>
          )}
          {tooFew.length > 0 && (
            <Fold tone="unknown" summary={`${counted(tooFew.length, "pair")} gave too few verdicts to tell`}>
              <Pairs pairs={tooFew} state="insufficient" report={report} />
            </Fold>
          )}
          {dormant.length > 0 && (
            <Fold
              tone="unknown"
              summary={`${counted(dormant.length, "pair")} gave no verdict in ${DORMANT_DAYS / 7} weeks`}
            >
              <Pairs pairs={dormant} state="dormant" report={report} />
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
      {sound.length + passed.length > 0 && (
        <Section id="fine" title="Fine">
          {sound.length > 0 && (
            <Fold tone="good" summary={`${counted(sound.length, "pair is", "pairs are")} sound`}>
              <Pairs pairs={sound} state="sound" report={report} />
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

function Pairs({ pairs, state, report }: { pairs: PairReport[]; state: State; report: Report }) {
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
          <ButtonLink href={href("/pairs", { show: state, ...window })}>See the rest</ButtonLink>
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
