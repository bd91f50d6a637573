"use client";

import { Send, Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { ErrorText } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { refreshSafely } from "@/app/_components/session";
import { useApi } from "@/app/_components/use-api";
import type { DraftStatus } from "@/lib/services/gate/api";
import type { Reviewed } from "@/lib/services/inbox/decide";
import { Choices, type Offer } from "./choices";
import { Editor } from "./editor";
import { useReadingTime } from "./use-reading-time";
import { useSettled } from "./use-settled";
import { type EditableText, useUnsavedEdit } from "./use-unsaved-edit";

interface DecisionProps {
  id: string;
  contentHash: string;
  status: DraftStatus;
  /** Absent where there is nothing to decide. */
  offer?: Offer;
  /** Absent once erased. */
  text?: EditableText;
  /** Whether the gate has a way to send it. */
  sendable: boolean;
  frozen: boolean;
  /** Changes whenever something that the owner is told of the draft does. */
  version: string;
  /** What became of it, once it is decided. */
  outcome: ReactNode;
  /** The draft, to be read before the controls are reached. */
  children: ReactNode;
}

/** The owner's controls. Give it the draft's id as its key, so that no reason or reading time carries over. */
export function Decision(props: DecisionProps) {
  const { id, contentHash, status, offer, text, sendable, frozen, version, outcome, children } = props;
  const router = useRouter();
  const { post, pending, error } = useApi();
  const readingTime = useReadingTime();
  // Not React's state, since typing that starts outside the box is moved into it.
  const reasonBox = useRef<HTMLInputElement>(null);
  const draftBox = useRef<HTMLDivElement>(null);
  const isActing = useRef(false);
  const [answer, setAnswer] = useState<Reviewed>();
  const [unsaved, setEdit] = useUnsavedEdit(id);
  const edit = text ? unsaved : null;
  const [readHash, setReadHash] = useState(contentHash);
  const [wasWaiting] = useState(status === "pending");
  const [lastOffer, setLastOffer] = useState(offer);
  if (offer && offer !== lastOffer) setLastOffer(offer);
  const [height, setHeight] = useState<number>();

  const isSettled = useSettled(JSON.stringify([status, contentHash, readHash, frozen, offer, version, edit !== null]));
  const isUnread =
    (status === "pending" || status === "approved" || Boolean(offer)) && readHash !== contentHash && !pending;
  const isReady = isSettled && !pending && !isUnread;
  const isDecidedElsewhere =
    wasWaiting && status !== "pending" && !pending && (answer?.status ?? "pending") === "pending";
  const refusal = status === "approved" && answer?.sent?.decision === "refuse" ? answer.sent : undefined;

  async function act(action: "approve" | "reject" | "send" | "edit", more: object = {}) {
    if (!isReady || isActing.current) return;
    isActing.current = true;
    // Cautions go once it is decided, and the buttons must not move up from under the finger.
    if (action !== "edit") setHeight(draftBox.current?.offsetHeight);
    const reason = status === "pending" ? reasonBox.current?.value : undefined;
    const body = { content_hash: contentHash, reason, latency_ms: readingTime(), ...more };
    const done = await post<Reviewed>(`/api/v1/drafts/${id}/${action}`, body);
    isActing.current = false;
    if (!done) return refreshSafely(router);
    setAnswer(done);
    reasonBox.current?.blur();
    if (action !== "edit") return;
    setHeight(undefined);
    setReadHash(done.content_hash);
    setEdit(null);
  }

  return (
    <>
      <div ref={draftBox} style={{ minHeight: height }} className="divide-y">
        {children}
      </div>
      <div className="flex flex-col gap-3 p-4">
        {lastOffer && (
          <div hidden={edit !== null}>
            <Choices
              offer={lastOffer}
              open={Boolean(offer) && !edit}
              ready={isReady}
              reasonBox={reasonBox}
              onApprove={(how) => act("approve", how)}
              onReject={() => act("reject")}
              onEdit={() => setEdit({})}
            />
          </div>
        )}
        {edit && text && (
          <Editor
            text={text}
            edit={edit}
            onChange={setEdit}
            onSave={status === "pending" && isReady ? (change) => act("edit", change) : undefined}
          />
        )}
        <ErrorText>{error}</ErrorText>
        <div role="status" className="flex flex-col gap-3 empty:sr-only">
          {isUnread && (
            <Callout
              tone="warn"
              title="This draft was edited elsewhere while you had it open."
              actions={<Button onClick={() => setReadHash(contentHash)}>I have read the new text</Button>}
            >
              The new text is above.
            </Callout>
          )}
          {isDecidedElsewhere && (
            <Callout
              tone="warn"
              title={`This draft was ${status === "withdrawn" ? "withdrawn" : "decided elsewhere"} while you had it open.`}
            >
              {edit && "Your edit was not saved. It is still above, to copy."}
            </Callout>
          )}
          {refusal && refusal.reason !== "frozen" && (
            <Callout tone="warn" title="The gate did not send it.">
              {refusal.message}
            </Callout>
          )}
          {outcome}
        </div>
        {status === "approved" && !offer && (
          <Actions>
            {sendable && (
              <Button icon={Send} aria-disabled={!isReady || frozen} onClick={() => frozen || act("send")}>
                Send it now
              </Button>
            )}
            <Button variant="danger" icon={Undo2} aria-disabled={!isReady} onClick={() => act("reject")}>
              Revoke the approval
            </Button>
          </Actions>
        )}
      </div>
    </>
  );
}
