"use client";

import { type ReactNode, useState } from "react";
import { Button, type ButtonLook } from "./button";
import { ErrorText } from "./fields";
import { useApi } from "./use-api";
import { useViewer } from "./viewer";

interface ActionButtonProps extends ButtonLook {
  path: string;
  body?: unknown;
  /** A question to answer before anything is sent. */
  confirm?: string;
  /** Said once it has worked, where the refreshed page would not show it. */
  done?: string;
  /** A fuller name for screen readers, where many buttons share their text. */
  label?: string;
  /** Can be pressed even just after another action: for an emergency stop. */
  urgent?: boolean;
  children: ReactNode;
}

/** A button that POSTs JSON, shows any error and refreshes the page. Auditors do not see it. */
export function ActionButton({ path, body, confirm, done, label, urgent, children, ...look }: ActionButtonProps) {
  const { canAct } = useViewer();
  const { post, pending, error } = useApi({ urgent });
  const [succeeded, setSucceeded] = useState(false);
  if (!canAct) return null;

  async function act() {
    if (pending || (confirm && !window.confirm(confirm))) return;
    setSucceeded(false);
    setSucceeded((await post(path, body)) !== undefined);
  }

  return (
    <>
      {/* Not `disabled`, which would drop the keyboard's place. */}
      <Button {...look} onClick={act} aria-disabled={pending} aria-label={label}>
        {children}
      </Button>
      {done && (
        <span role="status" className="text-muted text-sm empty:sr-only">
          {succeeded && done}
        </span>
      )}
      <ErrorText>{error}</ErrorText>
    </>
  );
}
