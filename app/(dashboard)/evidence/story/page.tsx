import { BadAddress } from "@/app/_components/bad-address";
import { ToneIcon } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { EmptyState } from "@/app/_components/empty-state";
import { severityTone } from "@/app/_components/pair-state";
import { PageHeader, Section } from "@/app/_components/section";
import type { Tone } from "@/app/_components/tone";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { counted, readableJson } from "@/lib/base/format";
import type { EventView } from "@/lib/figures/evidence/event-view";
import { bareId } from "@/lib/figures/evidence/pasted-id";
import type { Conclusion, ConclusionKind } from "@/lib/model/story";
import { type Story, tellStory } from "@/lib/services/evidence/story";
import { EventTable } from "../event-table";
import { LookUpForm } from "../look-up-form";

export const metadata = { title: "Story" };

const TONE_OF: Partial<Record<ConclusionKind, Tone>> = {
  other_recipient: "warn",
  unknown: "unknown",
  probable: "unknown",
  waiting: "info",
  sent_after_rejection: "warn",
  sent_as_approved: "good",
};

export default async function StoryPage(props: PageProps) {
  const { store, config, now } = await requireViewer();
  const { id = "" } = await queryOf(props);
  let story: Story | undefined;
  try {
    story = tellStory(store.db, config, id, now);
  } catch (error) {
    return <BadAddress title="Story" error={error} reset="/evidence" />;
  }
  const content = story && contentOf(story.events);
  return (
    <>
      <PageHeader
        back={{ href: "/evidence", label: "Evidence" }}
        title={
          story ? (
            <>
              The story of <bdi>{shortened(bareId(id))}</bdi>
            </>
          ) : (
            "Look up a story"
          )
        }
      />
      {story ? (
        <>
          <div className="flex flex-col gap-2">
            <Concluded conclusion={story.conclusion} />
            {story.also.map((other) => (
              <p key={other.sentence} className="wrap-anywhere flex gap-2.5 px-[15px]">
                <ToneIcon tone={toneOf(other)} className="mt-[3px]" />
                {other.sentence}
              </p>
            ))}
          </div>
          <Section title={`${counted(story.events.length, "event")}, oldest first`}>
            <EventTable isStory label="The story" events={story.events} />
          </Section>
        </>
      ) : (
        <>
          <LookUpForm id={id} />
          {id && (
            <EmptyState title="No event has this id">
              Give a whole proposal id, Message-ID, token id, content hash or recipient's address. To find a part of a
              reason or subject, search on the Evidence page.
            </EmptyState>
          )}
        </>
      )}
      {content && (
        <Section title="What was proposed">
          <CodeBlock text={content} scroll="What was proposed" />
        </Section>
      )}
    </>
  );
}

function Concluded({ conclusion }: { conclusion: Conclusion }) {
  const { sentence, next, href, kind } = conclusion;
  const button = href && (
    <ButtonLink small href={href}>
      {kind === "waiting" ? "Open the Inbox" : "See the finding"}
    </ButtonLink>
  );
  return (
    <Callout tone={toneOf(conclusion)} title={sentence} actions={button}>
      {next}
    </Callout>
  );
}

function toneOf({ kind, severity }: Conclusion): Tone {
  return severity ? severityTone(severity) : (TONE_OF[kind] ?? "neutral");
}

function shortened(id: string): string {
  return /^[0-9a-f]{64}$/i.test(id) ? `${id.slice(0, 12)}…` : id;
}

/** A draft's own text comes before what a checker logged, which would give a planted copy away. */
function contentOf(events: EventView[]): string | undefined {
  const draft = events.findLast(({ type }) => type === "draft" || type === "draft_edited");
  if (draft) return draft.text ? [draft.text.subject, draft.text.body].filter(Boolean).join("\n\n") : undefined;
  const content = events.map(({ text }) => text?.content).find(Boolean);
  if (content === undefined) return undefined;
  return typeof content === "string" ? content : readableJson(content);
}
