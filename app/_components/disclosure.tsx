import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface DisclosureProps {
  summary: ReactNode;
  open?: boolean;
  /** Draws it as a box of its own, not as a line of text. */
  boxed?: boolean;
  children: ReactNode;
}

/** Folded detail. It needs no script, and prints unfolded. */
export function Disclosure({ summary, open, boxed, children }: DisclosureProps) {
  return (
    <details open={open} className={clsx("min-w-0 [&[open]>summary>svg]:rotate-90", boxed && "card")}>
      <summary
        className={clsx(
          "flex list-none items-start gap-1.5 rounded-lg",
          boxed ? "px-4 py-3 font-medium" : "w-fit py-0.5 text-muted text-sm hover:text-ink",
        )}
      >
        <ChevronRight aria-hidden className="h-lh w-4 shrink-0 text-faint transition-transform" />
        <span className="wrap-anywhere min-w-0 flex-1">{summary}</span>
      </summary>
      <div className={clsx("flex flex-col gap-3", boxed ? "border-t p-4" : "pt-2")}>{children}</div>
    </details>
  );
}
