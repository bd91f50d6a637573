import Link from "next/link";
import type { ReactNode } from "react";
import { Code } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Card } from "@/app/_components/section";
import { counted, pairName, someOf } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { DORMANT_DAYS } from "@/lib/figures/report/state";
import { titleOf } from "@/lib/model/catalogue/alerts";
import type { Review } from "@/lib/services/review/review";

/** For an auditor: every test of the logs that raised nothing, whether it passed or could not run. */
export function LogTests({ rest: { passed, notCheckable, dormant } }: Pick<Review, "rest">) {
  if (passed.length + notCheckable.length + dormant.length === 0) return null;
  return (
    <Disclosure summary="What the logs were tested for">
      <Lines title="Looked for, and not found">
        {passed.map(({ kind, checked, subjects }) => (
          <Line key={kind} name={titleOf(kind)}>
            None in {counted(checked, "event")}, for {someOf(subjects)}.
          </Line>
        ))}
      </Lines>
      <Lines title="Could not be looked for">
        {notCheckable.map(({ kind, missing, subjects }) => (
          <Line key={kind + missing} name={titleOf(kind)}>
            The log lacks <Code>{missing}</Code> for {someOf(subjects)}.
          </Line>
        ))}
      </Lines>
      {dormant.length > 0 && (
        <p className="wrap-anywhere text-muted text-sm">
          Left out, after {DORMANT_DAYS / 7} weeks without a verdict:{" "}
          <Link href={href("/pairs", { show: "dormant" })} prefetch={false} className="link">
            {someOf(dormant.map(pairName))}
          </Link>
          .
        </p>
      )}
    </Disclosure>
  );
}

function Lines({ title, children }: { title: string; children: ReactNode[] }) {
  return children.length > 0 && <Card title={title}>{children}</Card>;
}

function Line({ name, children }: { name: string; children: ReactNode }) {
  return (
    <p className="wrap-anywhere break-inside-avoid text-sm">
      <span className="font-medium">{name}.</span> <span className="text-muted">{children}</span>
    </p>
  );
}
