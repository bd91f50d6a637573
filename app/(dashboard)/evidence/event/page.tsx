import Link from "next/link";
import { notFound } from "next/navigation";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { Definition, Definitions } from "@/app/_components/definitions";
import { Card, PageHeader, Section } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { readableJson, words } from "@/lib/base/format";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { inclusionProof } from "@/lib/services/proof/inclusion";
import { WithdrawSection } from "../../canaries/withdraw-section";
import { StoryLink } from "../event-table";
import { ProofSection } from "./proof-section";

export const metadata = { title: "Event" };

const STORY_IDS = ["proposal", "token_id", "content_hash", "message_id"];

export default async function EventPage(props: PageProps) {
  const { store } = await requireViewer();
  const [event] = eventViews(store.db, [Number((await queryOf(props)).seq)]);
  if (!event) notFound();
  const proof = inclusionProof(store.db, event.seq);
  const { raw, ...text } = event.text ?? {};
  return (
    <>
      <PageHeader back={{ href: "/evidence", label: "Evidence" }} title={`Event ${event.seq}: ${words(event.type)}`} />
      {event.held && (
        <Callout tone="warn" title="It is held">
          Its key is new here, so no figure counts it until the owner accepts the key on the Sources page.
        </Callout>
      )}
      {event.retracted && (
        <Callout tone="warn" title="It was retracted">
          It counts in no figure.{" "}
          <Link href={evidenceHref({ type: "retraction" })} className="link">
            Retractions give their reasons,
          </Link>{" "}
          and{" "}
          <Link href={evidenceHref({ type: "correction" })} className="link">
            corrections list the events that were read again.
          </Link>
        </Callout>
      )}
      {event.erased && (
        <Callout tone="info" title="Its free text was erased">
          The leaf keeps a salted digest of it, so its proof and every figure still hold.
        </Callout>
      )}
      <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
        <Section title="What it says">
          <Card>
            <Definitions>
              <Definition term="Happened">
                <Time at={event.at} seconds />
              </Definition>
              {event.counted.length > 0 && (
                <Definition term="Counts as">{event.counted.map(words).join(", ")}</Definition>
              )}
              <Fields fields={event.data} />
              <Fields fields={text} />
            </Definitions>
          </Card>
        </Section>
        <Provenance event={event} />
      </div>
      {typeof raw === "string" && (
        <Section title="The raw line">
          <CodeBlock text={raw} copy scroll="The raw line" />
        </Section>
      )}
      <WithdrawSection seq={event.seq} />
      {proof && <ProofSection proof={proof} />}
    </>
  );
}

function Fields({ fields }: { fields: Record<string, unknown> }) {
  return Object.entries(fields).map(([name, value]) => (
    <Definition key={name} term={<span className="font-mono text-xs">{name}</span>}>
      {typeof value === "object" ? (
        <CodeBlock text={readableJson(value)} scroll={name} />
      ) : STORY_IDS.includes(name) ? (
        <StoryLink id={String(value)} />
      ) : (
        <bdi className="whitespace-pre-wrap">{String(value)}</bdi>
      )}
    </Definition>
  ));
}

function Provenance({ event: { origin, recorded } }: { event: EventView }) {
  const parts = [
    ["Source", "source"],
    ["Import", "import"],
    ["Written by", "key"],
  ] as const;
  return (
    <Section title="Where it came from">
      <Card>
        <Definitions>
          <Definition term="Stored">
            <Time at={recorded} seconds />
          </Definition>
          {parts.map(
            ([term, part]) =>
              origin[part] && (
                <Definition key={part} term={term}>
                  <Link href={evidenceHref({ [part]: origin[part] })} prefetch={false} className="link">
                    {origin[part]}
                  </Link>
                  {part === "source" && origin.line !== undefined && `, line ${origin.line}`}
                </Definition>
              ),
          )}
          {!origin.key && <Definition term="Written by">Dissent, or a command run on its machine</Definition>}
        </Definitions>
      </Card>
    </Section>
  );
}
