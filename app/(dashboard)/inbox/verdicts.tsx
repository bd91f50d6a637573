import { Badge } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Time } from "@/app/_components/time";
import type { Tone } from "@/app/_components/tone";
import type { Verdict } from "@/lib/model/events/verdicts";
import { type CheckersVerdict, type DraftContext, guardSentence, unmetGuards } from "@/lib/services/inbox/context";
import { ExactText } from "./exact-text";

const VERDICTS: Record<Verdict, [Tone, string]> = {
  approve: ["good", "Approved"],
  reject: ["bad", "Rejected"],
  revise: ["warn", "Asked for changes"],
  abstain: ["neutral", "Abstained"],
  error: ["neutral", "Failed"],
};

const ABOUT: Record<CheckersVerdict["about"], string | undefined> = {
  this: undefined,
  original: "This was about the text before it was edited.",
  other: "This was about other content.",
  unnamed: "It gave no content hash, so this may have been about other content.",
};

const LONGEST_REASON = 1000;

/** What the checkers said of a draft. `isOpen` is whether the owner has still to decide it. */
export function Verdicts({ context, actor, isOpen }: { context: DraftContext; actor: string; isOpen: boolean }) {
  const unmet = isOpen ? unmetGuards(context) : [];
  if (context.verdicts.length === 0 && unmet.length === 0) return null;
  return (
    <section aria-label="What the checkers said" className="flex flex-col gap-3 overflow-hidden p-4">
      {context.verdicts.map(({ at, maker, checker, verdict, reason, about }, index) => (
        <div key={index} className="flex flex-col gap-1">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <span className="wrap-anywhere font-medium">{checker}</span>
            <Badge tone={ABOUT[about] && verdict === "approve" ? "neutral" : VERDICTS[verdict][0]}>
              {VERDICTS[verdict][1]}
            </Badge>
            <span className="wrap-anywhere text-muted text-sm">
              {maker !== actor && `as work by ${maker}, `}
              <Time at={Date.parse(at)} />
            </span>
          </p>
          {ABOUT[about] && <p className="text-sm text-warn">{ABOUT[about]}</p>}
          {reason && (
            <p className="text-muted">
              <ExactText text={reason.length > LONGEST_REASON ? `${reason.slice(0, LONGEST_REASON)}…` : reason} />
            </p>
          )}
        </div>
      ))}
      {unmet.length > 0 && (
        <Callout tone="warn" title={unmet.map(guardSentence).join(" ")}>
          It cannot leave without that yes, unless you override it and say why.
        </Callout>
      )}
    </section>
  );
}
