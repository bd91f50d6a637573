import { ButtonLink } from "@/app/_components/button";
import { Code, CodeBlock } from "@/app/_components/code";
import { Card, PageHeader, Section } from "@/app/_components/section";

export function FirstRun() {
  return (
    <>
      <PageHeader title="Weekly review" description="Nothing has been loaded, so nothing is known yet." />
      <Section title="Three steps to a first review">
        <Card
          title="1. Connect a checker"
          description="A model that judges, Claude Code, your own code, or a log that you already have."
          actions={
            <ButtonLink href="/connect" variant="primary">
              Connect a checker
            </ButtonLink>
          }
        >
          <p className="text-muted text-sm">
            For a judge, one line of your pipeline changes: its SDK's address and key.
          </p>
        </Card>
        <Card
          title="2. State what you believe"
          description="A maker that errs on 5% and a checker that catches 80% must reject at least 4%. That is the floor."
          actions={<ButtonLink href="/config#default-claims">Set default claims</ButtonLink>}
        >
          <CodeBlock text="dissent init" copy />
        </Card>
        <Card
          title="3. Plant known faults"
          description="Canaries measure what a checker really catches."
          actions={<ButtonLink href="/canaries">Set up canaries</ButtonLink>}
        >
          <p className="text-muted text-sm">
            To look around first, <Code>dissent demo</Code> serves generated data from a folder of its own.
          </p>
        </Card>
      </Section>
    </>
  );
}
