import { Inbox } from "lucide-react";
import { redirect } from "next/navigation";
import { Code } from "@/app/_components/code";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader } from "@/app/_components/section";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { draftHref } from "@/lib/base/links";
import { revealOf } from "@/lib/services/canaries/reveal/inbox";
import { unsentDrafts } from "@/lib/services/gate/held";
import { readDraft, recentDrafts } from "@/lib/services/gate/read-draft";
import { isFrozen } from "@/lib/store/freeze-file";
import { waitingDrafts } from "@/lib/store/queries/drafts";
import { shownDraftId } from "@/lib/store/work/held-drafts";
import { Decided } from "./decided";
import { DraftCard } from "./draft-card";
import { FreezeButton } from "./freeze-button";
import { Queue, Steps } from "./queue";
import { Shortcuts } from "./shortcuts";
import { TrueDraft } from "./true-draft";
import { Unsent } from "./unsent";

export const metadata = { title: "Inbox" };

export default async function InboxPage(props: PageProps) {
  const viewer = await requireViewer();
  const { db, dir } = viewer.store;
  const waiting = waitingDrafts(db);
  const decided = recentDrafts(db, viewer.now, 10);
  const unsent = unsentDrafts(db, viewer.now);
  const id = (await queryOf(props)).draft;
  // The address names the draft, so that no refresh can put another in its place.
  if (id === undefined && waiting[0]) redirect(draftHref(waiting[0].proposal));
  const shown = id && shownDraftId(db, id);
  if (shown && shown !== id) redirect(draftHref(shown));
  const trueId = id && revealOf(db, id)?.true_draft;
  const trueDraft = trueId ? readDraft(db, trueId, viewer.now) : undefined;
  const isGoingThroughUnsent =
    waiting.length === 0 || unsent.some(({ proposal, expired }) => proposal === id && expired);
  const frozen = isFrozen(dir);
  const draft = id === undefined ? undefined : readDraft(db, id, viewer.now);
  return (
    <>
      <PageHeader
        title="Inbox"
        description="What your agents want to send. An approval covers exactly what is shown, once."
        actions={<FreezeButton frozen={frozen} />}
      />
      {id === undefined ? (
        unsent.length === 0 && <NothingWaiting isNew={decided.length === 0} />
      ) : (
        <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[minmax(0,1fr)_16rem]">
          <div className="flex min-w-0 flex-col gap-3">
            {draft ? (
              <DraftCard draft={draft} viewer={viewer} frozen={frozen} />
            ) : (
              <EmptyState title="There is no such draft" />
            )}
            {trueDraft?.status === "pending" ? (
              <TrueDraft draft={trueDraft} viewer={viewer} frozen={frozen} />
            ) : (
              <Steps waiting={isGoingThroughUnsent ? unsent : waiting} current={id} />
            )}
          </div>
          <Queue db={db} waiting={waiting} current={id} />
        </div>
      )}
      <Unsent db={db} drafts={unsent} frozen={frozen} />
      <Decided db={db} drafts={decided.filter((each) => !unsent.some(({ proposal }) => proposal === each.proposal))} />
      <Shortcuts />
    </>
  );
}

function NothingWaiting({ isNew }: { isNew: boolean }) {
  if (!isNew) return <EmptyState icon={Inbox} title="Nothing is waiting" />;
  return (
    <EmptyState icon={Inbox} title="No drafts yet" command="dissent keys create --role agent --name drafter">
      Give an agent a key in place of your mail password. What it posts to <Code>/api/v1/drafts</Code> waits here for
      your yes.
    </EmptyState>
  );
}
