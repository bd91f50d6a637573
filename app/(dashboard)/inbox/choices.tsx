import { Check, Pencil, Send, X } from "lucide-react";
import { type Ref, useState } from "react";
import { Button } from "@/app/_components/button";
import { Input } from "@/app/_components/fields";
import { Actions } from "@/app/_components/section";
import type { Approval } from "@/lib/services/gate/api";
import { Key } from "./shortcuts";

/** What the owner may do with a draft that needs their decision. */
export interface Offer {
  /** It was approved before, and that approval can no longer send it. */
  again: boolean;
  erased: boolean;
  canSend: boolean;
  /** Whether the agent could collect a token. */
  canHandOver: boolean;
  /** A guarding checker has not approved it. */
  needsOverride: boolean;
  /** The noes that the card shows, which are all that an override may cover. */
  objections: number[];
}

interface ChoicesProps {
  offer: Offer;
  /** False once it is decided. The buttons stay, so that nothing else comes under the finger. */
  open: boolean;
  ready: boolean;
  reasonBox: Ref<HTMLInputElement>;
  onApprove(how: Pick<Approval, "send" | "override" | "objections">): void;
  onReject(): void;
  onEdit(): void;
}

export function Choices({ offer, open, ready, reasonBox, onApprove, onReject, onEdit }: ChoicesProps) {
  const { again, erased, canSend, canHandOver, needsOverride, objections } = offer;
  const [override, setOverride] = useState("");
  const isLive = open && ready;
  const control = (key?: string) => ({ "aria-disabled": !isLive, "aria-keyshortcuts": open ? key : undefined });
  const approve = (send: boolean) => onApprove(needsOverride ? { send, override, objections } : { send });
  const verb = needsOverride ? "Override" : again ? "Approve again" : "Approve";
  return (
    <div className="flex flex-col gap-3">
      {needsOverride && (
        <Input
          label="Why override the checker?"
          hint="Needed to approve without its yes. It goes in the ledger."
          value={override}
          onChange={({ target }) => setOverride(target.value)}
          disabled={!open}
          maxLength={2000}
          autoComplete="off"
        />
      )}
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          if (isLive) onReject();
        }}
      >
        {!again && (
          <Input
            label="Reason"
            hint="Optional. The agent sees it."
            name={open ? "reason" : undefined}
            ref={reasonBox}
            disabled={!open}
            maxLength={2000}
            autoComplete="off"
            enterKeyHint="done"
          />
        )}
        <Actions>
          {canSend && (
            <Button
              variant={needsOverride ? "secondary" : "primary"}
              icon={Send}
              {...control("S")}
              onClick={() => isLive && approve(true)}
            >
              {verb} and send
            </Button>
          )}
          {canHandOver && (
            <Button
              variant={canSend || needsOverride ? "secondary" : "primary"}
              icon={Check}
              {...control("A")}
              onClick={() => isLive && approve(false)}
            >
              {verb}, and let the agent send
            </Button>
          )}
          {!erased && !again && (
            <Button icon={Pencil} {...control("E")} onClick={() => isLive && onEdit()}>
              Edit
            </Button>
          )}
          <Button type="submit" variant="danger" icon={X} {...control("R")}>
            {again ? "Do not send" : erased ? "Remove" : "Reject"}
          </Button>
        </Actions>
        {!erased && !again && (
          <p className="text-faint text-xs/6 pointer-coarse:hidden">
            {canSend && (
              <>
                <Key>S</Key> to send,{" "}
              </>
            )}
            {canHandOver && (
              <>
                <Key>A</Key> to let the agent send,{" "}
              </>
            )}
            <Key>E</Key> to edit or <Key>R</Key> to reject, then <Key>Enter</Key>. Anything longer that you type is a
            reason, and <Key>Enter</Key> then rejects.
          </p>
        )}
      </form>
    </div>
  );
}
