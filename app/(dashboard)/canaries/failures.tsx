import Link from "next/link";
import { Tag } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Card } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import { OwnerOnly } from "@/app/_components/viewer";
import { count, words } from "@/lib/base/format";
import type { breakdownOf, RevealedCanary } from "@/lib/figures/canaries/breakdown";
import { eventHref, evidenceHref } from "@/lib/model/evidence-filter";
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
    { canary: "missed", title: "Missed", total: figures.bad - figures.caught, shown: 8 },
    { canary: "false_rejection", title: "Good, and rejected", total: figures.false_rejections, shown: 3 },
    { canary: "inconclusive", title: "Inconclusive", total: figures.inconclusive, shown: 3 },
  ] as const;
  return lists
    .filter(({ total }) => total > 0)
    .map(({ canary, title, total, shown }) => (
      <Card
        flush
        key={canary}
        title={title}
        actions={
          total > shown && (
            <ButtonLink small href={evidenceHref({ ...scope, canary })}>
              See all {count(total)}
            </ButtonLink>
          )
        }
      >
        {latest(canary, shown).map((revealed) => (
          <Failure key={revealed.seq} revealed={revealed} />
        ))}
      </Card>
    ));
}

function Failure({ revealed: { seq, at, data, text } }: { revealed: RevealedCanary }) {
  const isTrial = data.outcome !== "inconclusive";
  const headline = (isTrial && text?.defect) || data.name || (data.truth === "good" ? "Sound work" : "A known fault");
  return (
    <div className="flex break-inside-avoid flex-col gap-0.5 px-4 py-3">
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <p className="wrap-anywhere min-w-0 font-medium">
          {headline} <Tag>{words(data.category)}</Tag>
        </p>
        <Link href={eventHref(seq)} prefetch={false} className="link text-muted text-sm">
          <Time at={at} />
        </Link>
      </div>
      <p className="wrap-anywhere line-clamp-3 text-muted text-sm">
        {!text
          ? "Its text was erased."
          : !text.reason
            ? "The checker gave no reason."
            : isTrial
              ? `The checker said: “${text.reason}”`
              : text.reason}
      </p>
      {text?.content && (
        <Disclosure summary="What it was shown">
          <CodeBlock text={text.content} scroll="The canary's content" />
          {isTrial && (
            <OwnerOnly>
              <WithdrawForm item={data.item} />
            </OwnerOnly>
          )}
        </Disclosure>
      )}
    </div>
  );
}
