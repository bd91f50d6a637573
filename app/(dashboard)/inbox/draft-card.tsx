import Link from "next/link";
import { Tag } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Disclosure } from "@/app/_components/disclosure";
import { Card } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import type { Viewer } from "@/app/_server/viewer";
import { transportFor } from "@/lib/model/config/gate";
import { storyHref } from "@/lib/model/evidence-filter";
import { hasAttachmentContents, type Message, messageText } from "@/lib/model/message/message";
import { revealOf } from "@/lib/services/canaries/reveal/inbox";
import { mayApproveAgain } from "@/lib/services/gate/held";
import type { Draft } from "@/lib/services/gate/read-draft";
import { draftContext, unmetGuards } from "@/lib/services/inbox/context";
import { draftEventsOf } from "@/lib/store/queries/drafts";
import { AgentNote } from "./agent-note";
import { Cautions } from "./cautions";
import { Decision } from "./decision";
import { Drill } from "./drill";
import { ExactText } from "./exact-text";
import { MessageView } from "./message-view";
import { Outcome } from "./outcome";
import { StatusBadge } from "./statuses";
import type { EditableText } from "./use-unsaved-edit";
import { Verdicts } from "./verdicts";

/** The controls come after the message, so that reaching them means passing all of it. */
export function DraftCard({ draft, viewer, frozen }: { draft: Draft; viewer: Viewer; frozen: boolean }) {
  const { store, config, now } = viewer;
  const { proposal: id, actor, action_class, content_hash, message, status } = draft;
  const context = draftContext(store, draft);
  const again = mayApproveAgain(store, id, now);
  const isOpen = status === "pending" || again;
  const transport = transportFor(config.gate, action_class);
  const sendable = Boolean(transport && message && hasAttachmentContents(message));
  const offer = {
    again,
    erased: !message,
    canSend: sendable,
    canHandOver: Boolean(message) && !context.key_revoked,
    needsOverride: Boolean(message) && unmetGuards(context).length > 0,
    objections: context.guards.flatMap(({ objections }) => objections),
  };
  const reveal = status === "pending" ? null : revealOf(store.db, id);
  const outcome =
    status === "pending" ? (
      frozen && (
        <Callout tone="info">Sending is frozen. What you approve stays listed here until you lift the freeze.</Callout>
      )
    ) : reveal ? (
      <Drill
        reveal={reveal}
        status={status}
        trueWaits={draftEventsOf(store.db, reveal.true_draft ?? "")?.closed === null}
      />
    ) : (
      <Outcome db={store.db} draft={draft} frozen={frozen} again={again} />
    );
  const shown = (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 px-4 py-3">
        <h2 className="wrap-anywhere font-semibold">Proposed by {actor}</h2>
        <Tag>
          <ExactText text={action_class} />
        </Tag>
        <StatusBadge draft={draft} />
        <span className="text-muted text-sm sm:ml-auto">
          <Time at={draft.at} />
        </span>
      </div>
      {(isOpen || status === "approved") && <Cautions draft={draft} context={context} viewer={viewer} />}
      {draft.note && <AgentNote note={draft.note} />}
      {message ? (
        <MessageView id={id} message={message} sender={transport?.kind === "smtp" ? transport.from : undefined} />
      ) : (
        <p className="p-4 text-muted">Its text was erased.</p>
      )}
      {draft.edited && <Edited edited={draft.edited} isPlanted={Boolean(reveal)} />}
      <Verdicts context={context} actor={actor} isOpen={isOpen} />
    </>
  );
  return (
    <Card flush>
      {viewer.isOwner ? (
        <Decision
          key={id}
          id={id}
          contentHash={content_hash}
          status={status}
          offer={isOpen ? offer : undefined}
          text={message ? editableText(message) : undefined}
          sendable={sendable}
          frozen={frozen}
          version={JSON.stringify([context.verdicts[0]?.at, context.repeats])}
          outcome={outcome}
        >
          {shown}
        </Decision>
      ) : (
        <>
          {shown}
          {outcome && <div className="flex flex-col gap-3 p-4">{outcome}</div>}
        </>
      )}
      <p className="wrap-anywhere px-4 py-3 text-muted text-xs/5">
        {context.proposal && (
          <>
            Proposal <Code>{context.proposal}</Code>{" "}
          </>
        )}
        Content hash <Code>{content_hash}</Code>{" "}
        {/* A planted copy's story lacks the verdicts on its real draft, so no waiting draft links to its own. */}
        {status !== "pending" && (
          <Link href={storyHref(id)} prefetch={false} className="link whitespace-nowrap">
            See its events
          </Link>
        )}
      </p>
    </Card>
  );
}

function Edited({ edited, isPlanted }: { edited: NonNullable<Draft["edited"]>; isPlanted: boolean }) {
  const { by, at, original } = edited;
  return (
    <div className="flex flex-col gap-1 overflow-hidden px-4 py-3">
      <p className="wrap-anywhere text-sm">
        Edited by {by}, <Time at={at} />.{!isPlanted && " Only the text above can be sent."}
      </p>
      {original && (
        <Disclosure summary={isPlanted ? "The planted copy" : "What the agent wrote"}>
          <ExactText text={[messageText(original), original.html ?? []].flat().join("\n\n")} />
        </Disclosure>
      )}
    </div>
  );
}

function editableText({ recipients, cc = [], bcc = [], subject, body, html = "" }: Message): EditableText {
  return { recipients: recipients.join("\n"), cc: cc.join("\n"), bcc: bcc.join("\n"), subject, body, html };
}
