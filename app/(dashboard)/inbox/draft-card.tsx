import Link from "next/link";
import { Tag } from "@/app/_components/badge";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { Card } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import type { Viewer } from "@/app/_server/viewer";
import { transportFor } from "@/lib/model/config/gate";
import { storyHref } from "@/lib/model/evidence-filter";
import { hasAttachmentContents } from "@/lib/model/message/message";
import { revealOf } from "@/lib/services/canaries/reveal/inbox";
import type { Draft } from "@/lib/services/gate/read-draft";
import { AgentNote } from "./agent-note";
import { Cautions } from "./cautions";
import { Decision } from "./decision";
import { Drill } from "./drill";
import { ExactText } from "./exact-text";
import { MessageView } from "./message-view";
import { StatusBadge, wordingOf } from "./statuses";

/** The controls come after the message, so that reaching them means passing all of it. */
export function DraftCard({ draft, viewer }: { draft: Draft; viewer: Viewer }) {
  const { proposal: id, actor, action_class, content_hash, message, status } = draft;
  const transport = transportFor(viewer.config.gate, action_class);
  const reveal = status === "pending" ? null : revealOf(viewer.store.db, id);
  const outcome =
    status !== "pending" && (reveal ? <Drill reveal={reveal} status={status} /> : <Outcome draft={draft} />);
  return (
    <Card flush>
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
      {status === "pending" && <Cautions draft={draft} viewer={viewer} />}
      {draft.note && <AgentNote note={draft.note} />}
      {message ? (
        <MessageView id={id} message={message} sender={transport?.kind === "smtp" ? transport.from : undefined} />
      ) : (
        <p className="p-4 text-muted">Its text was erased.</p>
      )}
      {viewer.isOwner ? (
        <Decision
          key={id}
          id={id}
          contentHash={content_hash}
          status={status}
          erased={!message}
          sendable={Boolean(transport && message && hasAttachmentContents(message))}
        >
          {outcome}
        </Decision>
      ) : (
        outcome && <div className="p-4">{outcome}</div>
      )}
      <p className="px-4 py-3 text-muted text-xs/5">
        Content hash <Code>{content_hash}</Code>{" "}
        <Link href={storyHref(id)} prefetch={false} className="link whitespace-nowrap">
          See its events
        </Link>
      </p>
    </Card>
  );
}

function Outcome({ draft }: { draft: Draft }) {
  const { status, closed, revoked, detail, expires } = draft;
  const { tone, sentence } = wordingOf(draft);
  return (
    <Callout tone={tone} title={sentence}>
      {detail && <p>{detail}</p>}
      {status === "approved" && expires && (
        <p>
          The token is good until <Time at={expires} />.
        </p>
      )}
      <Act done="Decided" act={closed} />
      <Act done="Revoked" act={revoked} />
    </Callout>
  );
}

function Act({ done, act }: { done: string; act: Draft["closed"] }) {
  if (!act?.by) return null;
  return (
    <p>
      {done} by {act.by}, <Time at={act.at} />
      {act.reason ? `: ${act.reason}` : "."}
    </p>
  );
}
