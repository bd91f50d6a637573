import { Inbox } from "lucide-react";
import { Code } from "@/app/_components/code";
import { EmptyState } from "@/app/_components/empty-state";
import { PageHeader } from "@/app/_components/section";
import { type PageProps, queryOf } from "@/app/_server/search-params";
import { requireViewer } from "@/app/_server/viewer";
import { readDraft, recentDrafts } from "@/lib/services/gate/read-draft";
import { isFrozen } from "@/lib/store/freeze-file";
import { waitingDrafts } from "@/lib/store/queries/drafts";
import { Decided } from "./decided";
import { DraftCard } from "./draft-card";
import { FreezeButton } from "./freeze-button";
import { Queue, Steps } from "./queue";
import { Shortcuts } from "./shortcuts";

export const metadata = { title: "Inbox" };

export default async function InboxPage(props: PageProps) {
  const viewer = await requireViewer();
  const { db, dir } = viewer.store;
  const waiting = waitingDrafts(db);
  const decided = recentDrafts(db, viewer.now, 10);
  const id = (await queryOf(props)).draft ?? waiting[0]?.proposal;
  const draft = id === undefined ? undefined : readDraft(db, id, viewer.now);
  return (
    <>
      <PageHeader
        title="Inbox"
        description="What your agents want to send. An approval covers exactly what is shown, once."
        actions={<FreezeButton frozen={isFrozen(dir)} />}
      />
      {id === undefined ? (
        <NothingWaiting isNew={decided.length === 0} />
      ) : (
        <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[minmax(0,1fr)_16rem]">
          <div className="flex min-w-0 flex-col gap-3">
            {draft ? <DraftCard draft={draft} viewer={viewer} /> : <EmptyState title="There is no such draft" />}
            <Steps waiting={waiting} current={id} />
          </div>
          <Queue db={db} waiting={waiting} current={id} />
        </div>
      )}
      <Decided drafts={decided} />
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
