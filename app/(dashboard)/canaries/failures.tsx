import { Failure, FailureList } from "@/app/_components/failure";
import { OwnerOnly } from "@/app/_components/viewer";
import { words } from "@/lib/base/format";
import type { breakdownOf, RevealedCanary } from "@/lib/figures/canaries/breakdown";
import type { CanaryFigures } from "@/lib/model/report";
import type { Scope } from "./count-link";
import { WithdrawForm } from "./forms";

interface FailuresProps {
  latest: ReturnType<typeof breakdownOf>["latest"];
  figures: CanaryFigures;
  scope: Scope;
}

/** The latest canaries that the checker got wrong or could not answer, each with its own reason. */
export function Failures({ latest, figures, scope }: FailuresProps) {
  const lists = [
    { canary: "missed", title: "Missed", total: figures.bad - figures.caught, shown: 5 },
    { canary: "false_rejection", title: "Known-good, and rejected", total: figures.false_rejections, shown: 3 },
    { canary: "inconclusive", title: "No clear verdict", total: figures.inconclusive, shown: 3 },
  ] as const;
  return lists.map(({ canary, title, total, shown }) => (
    <FailureList key={canary} title={title} total={total} evidence={{ ...scope, canary }}>
      {latest(canary, shown).map((revealed) => (
        <CanaryFailure key={revealed.seq} revealed={revealed} />
      ))}
      {total > shown && canary !== "inconclusive" && (
        <OwnerOnly>
          <p className="px-4 py-3 text-muted text-sm">To withdraw an older one, choose “See all” and open its event.</p>
        </OwnerOnly>
      )}
    </FailureList>
  ));
}

function CanaryFailure({ revealed: { seq, at, data, text } }: { revealed: RevealedCanary }) {
  const isTrial = data.outcome !== "inconclusive";
  return (
    <Failure
      event={seq}
      at={at}
      headline={(isTrial && text?.defect) || data.name || (data.truth === "good" ? "Good work" : "A known fault")}
      category={data.truth === "bad" ? words(data.category) : undefined}
      content={text?.content}
      reason={text?.reason}
      undecided={!isTrial}
      erased={!text}
    >
      {isTrial && (
        <OwnerOnly>
          <WithdrawForm item={data.item} />
        </OwnerOnly>
      )}
    </Failure>
  );
}
