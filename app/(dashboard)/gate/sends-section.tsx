import Link from "next/link";
import { Badge } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Code, CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { CountLink } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { counted, dayName } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { type UnmatchedGroup, unmatchedGroups } from "@/lib/figures/gate/bypass";
import { SEND_STATES } from "@/lib/figures/gate/reconcile";
import { rhythmName } from "@/lib/figures/gate/rhythm";
import { MarkedGroups } from "./marked-groups";
import { ByHandButton, Envelope, STATES } from "./send-parts";
import type { GateView } from "./view";

const MOST_GROUPS = 8;
const RULE = `reconcile:
  by_hand:
    - { header: X-Mailer, contains: Apple Mail }`;

export function SendsSection({ view }: { view: GateView }) {
  const { context, audit } = view;
  const { sends, standings } = audit.reconciliation;
  if (sends.length === 0) return null;
  const through = audit.gates.flatMap(({ gate, reconciled_through: day }) =>
    day ? `${gate} through ${dayName(day)}` : [],
  );
  const list = (query: Record<string, string>) => href("/gate/sends", { ...query, ...context.window });
  return (
    <Section
      id="sends"
      title="What really left"
      description={through.length > 0 && `Sent mail, compared with the log of ${through.join(", and ")}.`}
    >
      {through.length === 0 && (
        <Callout tone="unknown" title="This mail cannot be compared with a gate's log">
          {standings.length === 0 && "No gate's log is loaded."}
          {standings.map(({ gate, missing }) => (
            <p
              key={gate.name}
            >{`The log of ${gate.name} ${missing ? `lacks ${missing}` : "covers none of these days"}.`}</p>
          ))}
          <p>Check that this is the mailbox that the gate sends from, and have the gate log each Message-ID.</p>
        </Callout>
      )}
      <Stats>
        {SEND_STATES.filter((state) => sends.some((send) => send.state === state)).map((state) => (
          <Stat
            key={state}
            label={STATES[state].label}
            value={<CountLink count={sends.filter((send) => send.state === state).length} href={list({ state })} />}
          />
        ))}
      </Stats>
      <Unmatched view={view} list={list} />
      <MarkedGroups db={context.db} />
    </Section>
  );
}

function Unmatched({ view, list }: { view: GateView; list: (query: Record<string, string>) => string }) {
  const groups = unmatchedGroups(view.audit.reconciliation).sort(
    (a, b) =>
      Number(a.period === null) - Number(b.period === null) ||
      b.sends.length - a.sends.length ||
      b.latest.at - a.latest.at,
  );
  if (groups.length === 0) return null;
  const shown = groups.filter(({ period }, index) => period !== null || index < MOST_GROUPS);
  const columns: Column<UnmatchedGroup>[] = [
    { header: "Went around the gate", cell: ({ latest }) => <Envelope db={view.context.db} seq={latest.seq} /> },
    {
      header: "Repeats",
      cell: ({ period }) =>
        period === null ? (
          <span className="text-muted">on no schedule</span>
        ) : (
          <Badge tone="bad">{rhythmName(period)}</Badge>
        ),
    },
    {
      header: "Times",
      numeric: true,
      cell: ({ key, sends }) => <CountLink count={sends.length} href={list(key ? { group: key } : {})} />,
    },
    { header: "Latest", cell: ({ latest }) => <Time at={latest.at} /> },
    {
      header: "Action",
      hideHeader: true,
      cell: ({ key }) => <ByHandButton group={key} />,
    },
  ];
  return (
    <>
      <Table
        label="Messages that went around the gate"
        columns={columns}
        rows={shown}
        rowKey={({ latest }) => latest.seq}
      />
      {groups.length > shown.length && (
        <Link href={list({})} prefetch={false} className="link w-fit text-sm">
          List them all, with {counted(groups.length - shown.length, "other group")}
        </Link>
      )}
      <Disclosure summary="Set aside all the mail that you write yourself">
        <p className="max-w-3xl text-muted text-sm">
          Open one of your own messages, find a header that only your mail program sets, and add a rule to the config.
          Like <Code>gate.owner_addresses</Code>, it also applies to the mail that is already loaded.
        </p>
        <CodeBlock text={RULE} copy />
      </Disclosure>
    </>
  );
}
