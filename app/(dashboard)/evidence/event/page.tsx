import Link from "next/link";
import { notFound } from "next/navigation";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { Definition, Definitions } from "@/app/_components/definitions";
import { Card, PageHeader, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { Time } from "@/app/_components/time";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { readableJson, sentenceCase, words } from "@/lib/base/format";
import { plainWord } from "@/lib/figures/evidence/describe";
import { type EventView, eventViews } from "@/lib/figures/evidence/event-view";
import { evidenceHref, storyHref } from "@/lib/model/evidence-filter";
import { inclusionProof } from "@/lib/services/proof/inclusion";
import { WithdrawSection } from "../../canaries/withdraw-section";
import { StoryLink } from "../event-table";
import { ProofSection } from "./proof-section";

export const metadata = { title: "Event" };

/** Made with the store's own key, so they tell a reader nothing. The leaf under Proof has them. */
const DIGESTS = ["envelope", "group", "addressees"];
const STORY_IDS = ["proposal", "message_id", "token_id", "content_hash"];

export default async function EventPage(props: PageProps) {
  const { store } = await requireViewer();
  const [event] = eventViews(store.db, [Number((await queryOf(props)).seq)]);
  if (!event) notFound();
  const proof = inclusionProof(store.db, event.seq);
  const id = STORY_IDS.map((name) => event.data[name]).find(Boolean);
  const { raw, ...text } = event.text ?? {};
  return (
    <>
      <PageHeader
        back={{ href: "/evidence", label: "Evidence" }}
        title={`Event ${event.seq}: ${words(event.type)}`}
        actions={typeof id === "string" && <ButtonLink href={storyHref(id)}>What became of it</ButtonLink>}
      />
      {event.held && (
        <Callout tone="warn" title="It is held">
          Its key is new here, so no figure counts it until the owner accepts the key on the Sources page.
        </Callout>
      )}
      {event.retracted && (
        <Callout tone="warn" title="It was retracted">
          It stays in the ledger, and counts in no figure. See the reasons for{" "}
          <Link href={evidenceHref({ type: "retraction" })} className="link">
            retractions
          </Link>
          , or the{" "}
          <Link href={evidenceHref({ type: "correction" })} className="link">
            corrections
          </Link>{" "}
          if its row was read again.
        </Callout>
      )}
      {event.erased && (
        <Callout tone="info" title="Its free text was erased">
          Its proof and every figure still hold, since neither rests on the text itself.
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
                <Definition term="Counts as">{event.counted.map(plainWord).join(", ")}</Definition>
              )}
              <Fields fields={event.data} isMail={event.type === "send" || event.type === "gate"} />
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

function Fields({ fields, isMail }: { fields: Record<string, unknown>; isMail?: boolean }) {
  return Object.entries(fields)
    .filter(([name]) => !(isMail && DIGESTS.includes(name)))
    .map(([name, value]) => (
      <Definition key={name} term={name === "maker" || name === "checker" ? <Term of={name} /> : sentenceCase(name)}>
        {name === "recipients" && Array.isArray(value) ? (
          <bdi className="wrap-anywhere">{value.join(", ")}</bdi>
        ) : typeof value === "object" ? (
          <CodeBlock text={readableJson(value)} scroll={name} />
        ) : name === "expires" && typeof value === "number" ? (
          <Time at={value} seconds />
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
