import Link from "next/link";
import { Callout } from "@/app/_components/callout";
import { Code, CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { EmptyState } from "@/app/_components/empty-state";
import { Pager } from "@/app/_components/pager";
import { Card, PageHeader, Section } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { counted } from "@/lib/base/format";
import { auditFloors } from "@/lib/figures/findings/floor-lowered";
import { reportContext } from "@/lib/figures/report/report";
import { eventHref } from "@/lib/model/evidence-filter";
import { type ConfigChange, configChanges } from "@/lib/services/setup/changes";

export const metadata = { title: "Config" };

const PAGE_SIZE = 20;

export default async function ConfigPage(props: PageProps) {
  const { store, config, now, isOwner } = await requireViewer();
  const page = Math.max(1, Math.floor(Number((await queryOf(props)).page)) || 1);
  const { changes, total, current } = configChanges(store.db, { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
  const { findings } = auditFloors(reportContext(store.db, config, {}, now));
  const problem = store.configProblem();
  return (
    <>
      <PageHeader
        title="Config"
        description={
          <>
            Every version that has been in force, from the ledger. Comments are not recorded, and secrets only in
            outline. {isOwner && <Code>{store.configFile}</Code>}
          </>
        }
      />
      {problem && (
        <Callout tone="bad" title="The config file cannot be read. The last good version stays in force.">
          {/* The message can quote the file, which may hold secrets. */}
          {isOwner && <span className="whitespace-pre-line">{problem}</span>}
        </Callout>
      )}
      {total === 0 ? (
        <EmptyState title="No config yet" command="dissent init">
          Dissent runs without one, but a pair has no floor until you state its claims. Set a pair up from its page, or
          start from a commented file.
        </EmptyState>
      ) : (
        <>
          <Disclosure boxed summary="In force now">
            <CodeBlock text={current || "No settings."} />
          </Disclosure>
          <Section title="History" description={`${counted(total, "version")}, newest first.`}>
            {changes.map((change) => (
              <Change
                key={change.seq}
                change={change}
                lowered={findings.flatMap(({ subject, events }) => (events.includes(change.seq) ? subject : []))}
              />
            ))}
            <Pager page={page} size={PAGE_SIZE} total={total} />
          </Section>
        </>
      )}
    </>
  );
}

const NAMED_PAIRS = 3;
const LINE_LOOKS: Record<string, string> = { "+": "bg-good-soft text-good", "-": "bg-bad-soft text-bad" };

function Change({ change: { seq, at, by, isFirst, hunks }, lowered }: { change: ConfigChange; lowered: string[] }) {
  const lines = hunks.flatMap((hunk, index) => (index === 0 ? hunk : [" …", ...hunk]));
  return (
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
        </>
      }
    >
      {lowered.length > 0 && (
        <div className="p-3">
          <Callout tone="warn">
            This lowered a floor during a breach, or for days already past:{" "}
            {lowered.length > NAMED_PAIRS ? counted(lowered.length, "pair") : lowered.join(", ")}.
          </Callout>
        </div>
      )}
      {lines.length === 0 ? (
        <p className="px-4 py-3 text-muted">Only a private setting changed, such as a secret.</p>
      ) : (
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
      )}
    </Card>
  );
}
