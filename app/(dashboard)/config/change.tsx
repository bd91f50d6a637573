import Link from "next/link";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { Card } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import { OwnerOnly } from "@/app/_components/viewer";
import { counted, someOf } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { eventHref } from "@/lib/model/evidence-filter";
import type { Finding } from "@/lib/model/report";
import type { ConfigChange } from "@/lib/services/setup/changes";

const OPEN_LINES = 20;
const LINE_LOOKS: Record<string, string> = { "+": "bg-good-soft text-good", "-": "bg-bad-soft text-bad" };

/** One version of the config, as its difference from the one before. */
export function Change({ change, lowered }: { change: ConfigChange; lowered: Finding[] }) {
  const { seq, at, by, isFirst, pairs, hunks } = change;
  const lines = hunks.flatMap((hunk, index) => (index === 0 ? hunk : [" …", ...hunk]));
  return (
    <div id={`change-${seq}`}>
      <Card
        flush
        className="overflow-hidden"
        title={<Time at={at} />}
        description={
          <>
            {by ? `Saved by ${by}` : isFirst ? "The first version" : "The file was edited"} ·{" "}
            <Link href={eventHref(seq)} prefetch={false} className="link">
              event {seq}
            </Link>
            {pairs.length > 0 && <span className="wrap-anywhere block">For {someOf(pairs)}</span>}
          </>
        }
      >
        {lowered.length > 0 && <Lowered findings={lowered} />}
        {lines.length > OPEN_LINES ? (
          <div className="px-4 py-2">
            <Disclosure summary={counted(lines.length, "line")} open={lowered.length > 0}>
              <Lines lines={lines} />
            </Disclosure>
          </div>
        ) : lines.length > 0 ? (
          <Lines lines={lines} />
        ) : (
          <p className="px-4 py-3 text-muted">
            {isFirst ? "It set nothing." : "Only a private setting changed, such as a secret."}
          </p>
        )}
      </Card>
    </div>
  );
}

function Lowered({ findings }: { findings: Finding[] }) {
  const [{ maker, checker } = {}, ...others] = findings;
  const action =
    others.length === 0 ? (
      <ButtonLink href={href("/pair/setup", { maker, checker })}>Change its claims</ButtonLink>
    ) : (
      <ButtonLink href="/pairs">See the pairs</ButtonLink>
    );
  return (
    <div className="p-3">
      <Callout tone="warn" actions={<OwnerOnly>{action}</OwnerOnly>}>
        This lowered a floor during a breach, or for days already past: {someOf(findings.map(({ subject }) => subject))}
        .
      </Callout>
    </div>
  );
}

function Lines({ lines }: { lines: string[] }) {
  return (
    <pre className="py-2 font-mono text-xs/5">
      {lines.map((line, index) => (
        <span
          key={index}
          className={`wrap-anywhere block whitespace-pre-wrap px-4 ${LINE_LOOKS[line.charAt(0)] ?? "text-muted"}`}
        >
          {`${line.charAt(0)} ${line.slice(1)}`}
        </span>
      ))}
    </pre>
  );
}
