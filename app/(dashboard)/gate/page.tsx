import type { Metadata } from "next";
import { BadAddress } from "@/app/_components/bad-address";
import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader } from "@/app/_components/section";
import { Tabs } from "@/app/_components/tabs";
import { Term } from "@/app/_components/term";
import { WindowPicker } from "@/app/_components/window-picker";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { href } from "@/lib/base/links";
import { DEFAULT_DAYS } from "@/lib/figures/evidence/gate-review";
import { BUILT_IN_GATE } from "@/lib/model/events/gate";
import { standingRules } from "@/lib/services/gate/standing-rules";
import { isFrozen } from "@/lib/store/freeze-file";
import { FreezeButton } from "../inbox/freeze-button";
import { Approvals } from "./approvals";
import { Conclusion } from "./conclusion";
import { DecisionsSection } from "./decisions-section";
import { LogTests } from "./log-tests";
import { Retracted } from "./retracted";
import { ScanSection } from "./scan-section";
import { SendsSection } from "./sends-section";
import { StandingSection } from "./standing-section";
import { type GateView, gateView } from "./view";

export const metadata: Metadata = { title: "Gate" };

export default async function GatePage(props: PageProps) {
  const viewer = await requireViewer();
  let view: GateView;
  try {
    view = await gateView(viewer, props);
  } catch (error) {
    return <BadAddress title="Gate" error={error} reset="/gate" />;
  }
  const { query, context, audit, lastDay } = view;
  const { page: _page, ...given } = await queryOf(props);
  const hrefWith = (changes: Record<string, string>) => href("/gate", { ...given, ...changes });
  const frozen = isFrozen(viewer.store.dir);
  // A button that stops nothing would be a false comfort to the owner of another gate.
  const usesBuiltIn =
    frozen ||
    Object.keys(viewer.config.gate.transports).length > 0 ||
    audit.logs.some(({ name }) => name === BUILT_IN_GATE);
  const atFault = new Set(audit.checks.filter(({ result }) => result === "failed").map(({ subject }) => subject));
  const gate = query.gate ? audit.logs.find(({ name }) => name === query.gate) : audit.logs[0];

  const standing = <StandingSection rules={standingRules(context.db, viewer.config, viewer.now)} frozen={frozen} />;
  return (
    <>
      <PageHeader
        title="Gate"
        description={
          <>
            Did anything leave that was not approved? The <Term of="gate">gate</Term>'s own log is held against its
            approvals, and against the mail that really went out.
          </>
        }
        actions={
          <>
            {lastDay && (
              <WindowPicker
                window={context.window}
                latest={lastDay}
                defaultLabel={`Latest ${DEFAULT_DAYS} days to today`}
              />
            )}
            {usesBuiltIn && <FreezeButton frozen={frozen} />}
          </>
        }
      />
      {frozen && (
        <Callout tone="info" title="The built-in gate is frozen">
          It releases nothing external, and drafts are kept. Other gates have switches of their own.
        </Callout>
      )}
      {query.gate && !gate && (
        <Callout tone="unknown" title={`No gate named “${query.gate}” had logged anything by the end of these days`}>
          Nothing on this page says whether it holds.
        </Callout>
      )}
      {audit.checks.length === 0 && view.findings.length === 0 ? (
        <>
          <NoGate hasLaterLog={Boolean(lastDay)} usesBuiltIn={usesBuiltIn} />
          <Retracted view={view} now={viewer.now} />
          {standing}
        </>
      ) : (
        <>
          <Conclusion view={view} />
          <Retracted view={view} now={viewer.now} />
          {audit.logs.length > (gate ? 1 : 0) && (
            <Tabs
              label="Gate"
              tabs={audit.logs.map(({ name }) => ({
                href: hrefWith({ gate: name }),
                current: name === gate?.name,
                label: (
                  <>
                    {atFault.has(name) && <ToneIcon tone="bad" />}
                    <bdi className="wrap-anywhere">{name}</bdi>
                    {atFault.has(name) && <span className="sr-only">, has findings</span>}
                  </>
                ),
              }))}
            />
          )}
          {gate && <DecisionsSection view={view} gate={gate} hrefWith={hrefWith} />}
          <SendsSection view={view} />
          <ScanSection view={view} />
          {standing}
          <div className="flex flex-col gap-2">
            {gate && <Approvals view={view} gate={gate} />}
            <LogTests view={view} gate={gate} />
          </div>
        </>
      )}
    </>
  );
}

function NoGate({ hasLaterLog, usesBuiltIn }: { hasLaterLog: boolean; usesBuiltIn: boolean }) {
  if (hasLaterLog) {
    return (
      <EmptyState
        title="No gate had logged anything by the end of these days"
        actions={<ButtonLink href="/gate">See the latest days</ButtonLink>}
      />
    );
  }
  return usesBuiltIn ? (
    <EmptyState title="No gate has logged anything yet" actions={<ButtonLink href="/inbox">Open the Inbox</ButtonLink>}>
      The built-in gate is set up. Its decisions appear here once an agent proposes a message.
    </EmptyState>
  ) : (
    <EmptyState
      title="No gate has logged anything yet"
      command="dissent ingest gate-log.jsonl --type gate --set gate=mail-gate"
    >
      You need this page only if your agents send mail or other messages. To start, load the log of whatever lets those
      out.
    </EmptyState>
  );
}
