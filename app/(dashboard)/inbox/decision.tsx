"use client";

import { Check, Send, Undo2, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { ErrorText, Input } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { draftHref } from "@/lib/base/links";
import type { DraftStatus } from "@/lib/services/gate/api";
import type { Reviewed } from "@/lib/services/inbox/decide";
import { Key } from "./shortcuts";
import { useReadingTime } from "./use-reading-time";

interface DecisionProps {
  id: string;
  contentHash: string;
  status: DraftStatus;
  erased: boolean;
  /** Whether the gate has a way to send it. */
  sendable: boolean;
  /** What became of it, once it is decided. */
  children: ReactNode;
}

/** The owner's controls. Give it the draft's id as its key, so that no reason or reading time carries over. */
export function Decision({ id, contentHash, status, erased, sendable, children }: DecisionProps) {
  const { post, pending, error } = useApi();
  const readingTime = useReadingTime();
  // Not React's state, since typing that starts outside the box is moved into it.
  const reasonBox = useRef<HTMLInputElement>(null);
  const [sent, setSent] = useState<Reviewed["sent"]>();

  async function act(action: "approve" | "reject" | "send", send?: boolean) {
    if (pending) return;
    // The page stays on this draft, so that a second press cannot decide the next one unread.
    window.history.replaceState(null, "", draftHref(id));
    const body = { content_hash: contentHash, reason: reasonBox.current?.value, latency_ms: readingTime(), send };
    setSent((await post<Reviewed>(`/api/v1/drafts/${id}/${action}`, body))?.sent);
  }

  return (
    <div className="flex flex-col gap-3 p-4">
      <div role="status" className="flex flex-col gap-3 empty:sr-only">
        {status === "approved" && sent?.decision === "refuse" && (
          <Callout tone="warn" title="The gate did not send it.">
            {sent.message}
          </Callout>
        )}
        {children}
      </div>
      {status === "pending" && (
        <form
          className="flex flex-col gap-3"
          onSubmit={(event) => {
            event.preventDefault();
            act("reject");
          }}
        >
          <Input
            label="Reason"
            hint="Optional. The agent sees it."
            name="reason"
            ref={reasonBox}
            maxLength={2000}
            autoComplete="off"
            enterKeyHint="done"
          />
          <Actions>
            {sendable && (
              <Button
                variant="primary"
                icon={Send}
                aria-keyshortcuts="S"
                aria-disabled={pending}
                onClick={() => act("approve", true)}
              >
                Approve and send
              </Button>
            )}
            {!erased && (
              <Button
                variant={sendable ? "secondary" : "primary"}
                icon={Check}
                aria-keyshortcuts="A"
                aria-disabled={pending}
                onClick={() => act("approve")}
              >
                Approve for the agent
              </Button>
            )}
            <Button type="submit" variant="danger" icon={X} aria-keyshortcuts="R" aria-disabled={pending}>
              {erased ? "Remove" : "Reject"}
            </Button>
          </Actions>
          {!erased && (
            <p className="text-faint text-xs/6 pointer-coarse:hidden">
              {sendable && (
                <>
                  <Key>S</Key> to send,{" "}
                </>
              )}
              <Key>A</Key> to approve or <Key>R</Key> to reject, then <Key>Enter</Key>. Anything longer that you type is
              a reason, and <Key>Enter</Key> then rejects.
            </p>
          )}
        </form>
      )}
      {status === "approved" && (
        <Actions>
          {sendable && (
            <Button icon={Send} aria-disabled={pending} onClick={() => act("send")}>
              Send it now
            </Button>
          )}
          <Button variant="danger" icon={Undo2} aria-disabled={pending} onClick={() => act("reject")}>
            Revoke the approval
          </Button>
        </Actions>
      )}
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
