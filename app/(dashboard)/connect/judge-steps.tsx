import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Card, PageHeader, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { requireViewer } from "@/app/_server/viewer";
import { dayOf } from "@/lib/base/days";
import { pairHref } from "@/lib/base/links";
import { lastDays } from "@/lib/base/window";
import { latestVerdict, type StoredVerdict } from "@/lib/figures/evidence/latest-verdict";
import type { JudgeSettings } from "@/lib/model/config/judges";
import { partyNamer } from "@/lib/model/config/pairs";
import { relaySource } from "@/lib/model/events/judge-calls";
import { isDecided } from "@/lib/model/events/verdicts";
import { passagesOf } from "@/lib/model/wire/request";
import { listKeys } from "@/lib/services/access/keys";
import { currentReport } from "@/lib/services/review/report";
import { judgeKeyName } from "@/lib/services/setup/judge-setup";
import { baseUrl } from "@/lib/store/base-url";
import { isRetracting } from "@/lib/store/queries/retracting";
import { PairCanaries } from "../canaries/pair-section";
import { KeepFresh } from "../sources/keep-fresh";
import { JudgeForm } from "./judge-form";
import { VerdictCard, Waiting } from "./verdict-card";
import { WriterKey } from "./writer-key";

/** From a judge's settings to its catch rate. Each step is read from the store, so the page can be left at any point. */
export async function JudgeSteps({ name, judge }: { name: string; judge: JudgeSettings }) {
  const { store, config, now } = await requireViewer();
  const { api_key: _secret, ...settings } = judge;
  const key = listKeys(store.db).find((other) => other.name === judgeKeyName(name));
  const call = latestVerdict(store.db, config, { checker: name, source: relaySource(name) }, now);
  const trouble = call && troubleWith(call, judge);
  return (
    <>
      <PageHeader
        title={`Connect ${name}`}
        description={`Its calls go on to ${judge.upstream}`}
        back={{ href: "/connect", label: "Connect" }}
      />
      <Section
        title="1. Change one line"
        description="Give your pipeline's SDK this address and key. Nothing else changes."
      >
        <Card>
          <WriterKey
            name={judgeKeyName(name)}
            checkers={[name]}
            id={key?.id}
            isUsed={Boolean(key && call && call.origin.key === key.name && call.at >= key.created)}
          />
          <SdkLines address={`${baseUrl(store)}/judge/${encodeURIComponent(name)}`} />
        </Card>
      </Section>
      <Section title="2. Check what is read" description={call && "This is its latest call."}>
        {trouble && (
          <Callout tone="warn" title={trouble.title}>
            {trouble.next} Then make another call.
            <KeepFresh />
          </Callout>
        )}
        {call ? <VerdictCard verdict={call} /> : <Waiting>Waiting for the first call</Waiting>}
        {call && <Prompt call={call} />}
        <Disclosure boxed summary="Correct the settings" open={Boolean(trouble)}>
          <JudgeForm saved={{ name, ...settings }} />
        </Disclosure>
      </Section>
      <Section
        title="3. Measure what it catches"
        description="Dissent sends a recent real request again with other work in it: some with a known fault, and some good. Each is one call to your upstream, and your pipeline never sees it. Let three real calls through first, so that Dissent can tell the prompt from the work."
      >
        {call ? <Measure call={call} /> : <p className="text-muted">This needs real calls to copy.</p>}
      </Section>
    </>
  );
}

function troubleWith({ data, text }: StoredVerdict, { proposal }: JudgeSettings) {
  if (!isDecided(data.verdict)) {
    return {
      title: "No verdict could be read",
      next: "The reason is below. If the upstream refused the call, correct its address or key. If the judge answered in words of its own, give them.",
    };
  }
  if (text && !text.content) {
    return {
      title: "The work was not found in the prompt",
      next: proposal
        ? `Nothing stands between ${proposal.between.join(" and ")}. Correct the markers below.`
        : "It has no user message. Give the markers around the work below.",
    };
  }
  return undefined;
}

function SdkLines({ address }: { address: string }) {
  const sdks = [
    { sdk: "Anthropic", url: JSON.stringify(address) },
    { sdk: "OpenAI", url: JSON.stringify(`${address}/v1`) },
  ];
  return (
    <div className="grid gap-3 lg:grid-cols-2">
      {sdks.flatMap(({ sdk, url }) =>
        Object.entries({
          Python: `${sdk}(base_url=${url}, api_key=os.environ["DISSENT_KEY"])`,
          TypeScript: `new ${sdk}({ baseURL: ${url}, apiKey: process.env.DISSENT_KEY })`,
        }).map(([language, line]) => (
          <div key={line} className="flex min-w-0 flex-col gap-1">
            <p className="font-medium text-sm">{`${sdk}, ${language}`}</p>
            <CodeBlock text={line} copy />
          </div>
        )),
      )}
    </div>
  );
}

function Prompt({ call }: { call: StoredVerdict }) {
  const request = call.text?.request;
  if (!request) return null;
  const passages = passagesOf(request.api, request.body).map(({ role, text }) => `[${role}]\n${text}`);
  return (
    <Disclosure boxed summary="The prompt that it came from">
      <CodeBlock text={passages.join("\n\n")} scroll="The prompt" />
    </Disclosure>
  );
}

async function Measure({ call: { data } }: { call: StoredVerdict }) {
  const { store, config, now } = await requireViewer();
  if (isRetracting(store.db)) return null;
  const partyFor = partyNamer(config);
  const report = currentReport(store.db, config, lastDays(7, dayOf(now, config.timezone)), now);
  const pair = report.pairs.find(
    ({ maker, checker }) => maker === partyFor(data.maker) && checker === partyFor(data.checker),
  );
  if (!pair) return null;
  return (
    <>
      <PairCanaries pair={pair} report={report} />
      {pair.current.canaries.bad > 0 && (
        <Callout
          tone="info"
          title="Next, say what you expect of it"
          actions={<ButtonLink href={pairHref(pair)}>Open the pair</ButtonLink>}
        >
          With your <Term of="claims">claims</Term>, Dissent holds this judge to a <Term of="floor">floor</Term> and
          tells you when it stops checking.
        </Callout>
      )}
    </>
  );
}
