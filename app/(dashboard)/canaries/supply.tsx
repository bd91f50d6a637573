import Link from "next/link";
import { stringify } from "yaml";
import { ActionButton } from "@/app/_components/action-button";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Actions, Card } from "@/app/_components/section";
import { OwnerOnly } from "@/app/_components/viewer";
import { href } from "@/lib/base/links";
import { type PairName, pairKey } from "@/lib/model/config/pairs";
import type { Pause } from "@/lib/services/canaries/planting/pause";
import type { CanaryStatus } from "@/lib/services/canaries/status";
import { EXHAUSTED, supplyText } from "@/lib/services/canaries/status-text";
import { RunForm } from "./forms";
import { RunProgress } from "./run-progress";

/** How a pair gets its canaries, with the way to send some now or to set them up. */
export function Supply({ status, pause }: { status: CanaryStatus; pause: Pause | null }) {
  const { maker, checker, via, problem, drill, exhausted, run, challenged: challenger } = status;
  if (!via) {
    return (
      <Card>
        <p className="wrap-anywhere text-muted">{plain(problem)}</p>
        <Disclosure summary="An example for the config">
          <CodeBlock text={exampleConfig(status)} copy />
          <Actions>
            <ButtonLink href="/config#file">Find the config file</ButtonLink>
          </Actions>
        </Disclosure>
      </Card>
    );
  }
  const drillButton = drill && drill !== "passed" && (
    <ActionButton
      key={pairKey(status)}
      path="/api/v1/canaries/drill"
      body={{ maker, checker }}
      done="It waits for the next pull."
    >
      Start a drill
    </ActionButton>
  );
  return (
    <>
      {problem && problem !== pause?.message && (
        <Callout tone={drill === "failed" ? "bad" : "warn"} title="No canary is being sent" actions={drillButton}>
          <p className="whitespace-pre-line">{plain(problem)}</p>
        </Callout>
      )}
      {exhausted && <Callout tone="warn">{plain(EXHAUSTED)}</Callout>}
      <Card>
        <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
          <p className="min-w-0 flex-1 basis-72 text-muted text-sm">{supplyText(status)}</p>
          {!problem && (
            <OwnerOnly>
              <RunForm key={pairKey(status)} maker={maker} checker={checker} via={via} busy={run !== null} />
            </OwnerOnly>
          )}
        </div>
        {challenger && (
          <p className="wrap-anywhere text-sm">
            <Link
              prefetch={false}
              className="link"
              href={`${href("/compare", { source: "canaries", maker, a: checker, b: `${checker}@${challenger}` })}#versus`}
            >
              Compare today's model with {challenger}
            </Link>
          </p>
        )}
        {run && <RunProgress {...run} stopped={problem !== null} />}
      </Card>
    </>
  );
}

export function exampleConfig({ maker, checker }: PairName = { maker: "drafter", checker: "reviewer" }): string {
  const via = checker === "owner" ? "inbox" : "{ command: [python3, review.py] }   # or replay, http, openai, pull";
  const names = stringify({ pairs: [{ maker, checker }] });
  return `${names}    canaries:\n      via: ${via}\n      per_week: 10`;
}

/** The messages are written for a terminal too. */
function plain(message: string | null): string | undefined {
  return message?.replaceAll("`", "");
}
