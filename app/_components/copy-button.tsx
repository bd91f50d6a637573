"use client";

import { Check, Copy, X } from "lucide-react";
import { useState } from "react";
import { Button } from "./button";

const OUTCOMES = {
  copied: { icon: Check, message: "Copied" },
  failed: { icon: X, message: "The browser would not copy. Select the text instead." },
};

/** Copies text. An icon alone, unless given a label. */
export function CopyButton({ text, label }: { text: string; label?: string }) {
  const [outcome, setOutcome] = useState<(typeof OUTCOMES)["copied"]>();

  async function copy() {
    try {
      // A page served over plain HTTP to another machine has no clipboard at all.
      await navigator.clipboard.writeText(text);
      setOutcome(OUTCOMES.copied);
    } catch {
      setOutcome(OUTCOMES.failed);
    }
    setTimeout(() => setOutcome(undefined), 2500);
  }

  return (
    <>
      <Button small icon={outcome?.icon ?? Copy} onClick={copy} aria-label={label ?? "Copy"} title={outcome?.message}>
        {label}
      </Button>
      <span role="status" className="sr-only">
        {outcome?.message}
      </span>
    </>
  );
}
