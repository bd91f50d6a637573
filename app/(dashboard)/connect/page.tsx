import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Actions, Card, PageHeader, Section } from "@/app/_components/section";
import { Tabs } from "@/app/_components/tabs";
import { Term } from "@/app/_components/term";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { href } from "@/lib/base/links";
import { judgeOf } from "@/lib/model/config/judges";
import { JudgeForm } from "./judge-form";
import { JudgeSteps } from "./judge-steps";
import { ClaudeCodeSteps, ClientSteps, FileSteps } from "./other-ways";

export const metadata = { title: "Connect" };

const JUDGE = { way: undefined, label: "A judge", Steps: NewJudge };
const WAYS = [
  JUDGE,
  { way: "claude-code", label: "Claude Code", Steps: ClaudeCodeSteps },
  { way: "client", label: "Your code", Steps: ClientSteps },
  { way: "file", label: "A file", Steps: FileSteps },
];

export default async function ConnectPage(props: PageProps) {
  const { config, isOwner } = await requireViewer();
  const { way, judge: name = "" } = await queryOf(props);
  const header = (
    <PageHeader
      title="Connect"
      description={
        <>
          Let Dissent see the verdicts of a <Term of="checker">checker</Term>, then measure what it catches.
        </>
      }
    />
  );
  if (!isOwner) {
    return (
      <>
        {header}
        <Callout tone="neutral">Only the owner can connect a checker.</Callout>
      </>
    );
  }
  const judge = judgeOf(config, name);
  if (judge) return <JudgeSteps name={name} judge={judge} />;
  const chosen = WAYS.find((other) => other.way === way) ?? JUDGE;
  const tabs = WAYS.map((one) => ({
    href: href("/connect", { way: one.way }),
    label: one.label,
    current: one === chosen,
  }));
  return (
    <>
      {header}
      <Tabs label="What to connect" tabs={tabs} />
      {name && <Callout tone="warn">The config has no judge named “{name}”.</Callout>}
      <chosen.Steps />
    </>
  );
}

async function NewJudge() {
  const { config } = await requireViewer();
  const names = Object.keys(config.judges);
  return (
    <>
      {names.length > 0 && (
        <Section title="Judges behind Dissent">
          <Actions>
            {names.map((judge) => (
              <ButtonLink key={judge} href={href("/connect", { judge })}>
                <span className="wrap-anywhere">{judge}</span>
              </ButtonLink>
            ))}
          </Actions>
        </Section>
      )}
      <Section
        title="Put a judge behind Dissent"
        description="Your pipeline calls Dissent in place of Anthropic, OpenAI or a compatible server. Each call is passed on unchanged, and its verdict is logged."
      >
        <Card>
          <JudgeForm />
        </Card>
      </Section>
    </>
  );
}
