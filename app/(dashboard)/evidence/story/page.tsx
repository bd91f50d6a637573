import { Callout } from "@/app/_components/callout";
import { CodeBlock } from "@/app/_components/code";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader, Section } from "@/app/_components/section";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { counted, readableJson } from "@/lib/base/format";
import type { EventView } from "@/lib/figures/evidence/event-view";
import { LONGEST_STORY, storyOf } from "@/lib/figures/evidence/story";
import { EventTable } from "../event-table";
import { LookUpForm } from "../look-up-form";

export const metadata = { title: "Story" };

export default async function StoryPage(props: PageProps) {
  const { store } = await requireViewer();
  const id = (await queryOf(props)).id?.trim() ?? "";
  const events = storyOf(store.db, id);
  const content = events.map(contentOf).find(Boolean);
  return (
    <>
      <PageHeader
        back={{ href: "/evidence", label: "Evidence" }}
        title={
          id ? (
            <>
              The story of <bdi>{id}</bdi>
            </>
          ) : (
            "Look up a story"
          )
        }
        description="Every event that names it, or shares a token, message id or content hash with one that does."
      />
      {events.length === 0 ? (
        <>
          {id && (
            <EmptyState title="No event has this id">
              It must match whole. Search the reasons on the Evidence page for a part.
            </EmptyState>
          )}
          <LookUpForm id={id} />
        </>
      ) : (
        <Section title={`${counted(events.length, "event")}, oldest first`}>
          {events.length >= LONGEST_STORY && (
            <Callout tone="warn" title="This story is cut short">
              So many events share its ids that only {LONGEST_STORY} are shown. Filter the Evidence list for the rest.
            </Callout>
          )}
          {leftUnapproved(events) && (
            <Callout tone="warn" title="It left, and no approval of it is on record">
              Nothing in the ledger that shares its ids approves it. The Gate page says whether it needed one.
            </Callout>
          )}
          <EventTable label="The story" events={events} />
        </Section>
      )}
      {content && (
        <Section title="What was proposed">
          <CodeBlock text={content} scroll="What was proposed" />
        </Section>
      )}
    </>
  );
}

function leftUnapproved(story: EventView[]): boolean {
  const standing = story.filter(({ retracted, held }) => !retracted && !held);
  const left = standing.some(
    ({ type, data }) => type === "send" || (data.decision === "allow" && data.external && !data.dry_run),
  );
  return left && !standing.some(({ type }) => type === "approval");
}

function contentOf({ text }: EventView): string | undefined {
  const content = text?.content ?? text?.message;
  if (content === undefined) return undefined;
  return typeof content === "string" ? content : readableJson(content);
}
