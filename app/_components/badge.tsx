import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./tone";

/** A state in a word or two, with its tone's icon unless given another. */
export function Badge({ tone, icon, children }: { tone: Tone; icon?: LucideIcon; children: ReactNode }) {
  const { text, box } = TONES[tone];
  const Icon = icon ?? TONES[tone].icon;
  return (
    <span
      className={clsx(
        "inline-flex items-center gap-1 whitespace-nowrap rounded-md border px-1.5 py-0.5 align-middle font-medium text-xs",
        text,
        box,
      )}
    >
      <Icon aria-hidden className="size-3 shrink-0" strokeWidth={2.5} />
      {children}
    </span>
  );
}

/** A plain word that is no state: a category, a role, an event type. */
export function Tag({ children }: { children: ReactNode }) {
  return (
    <span className="wrap-anywhere inline-block rounded-md bg-sunken px-1.5 py-0.5 align-middle text-muted text-xs">
      {children}
    </span>
  );
}

/** A tone's icon alone, for beside a sentence that already says the state. */
export function ToneIcon({ tone, className }: { tone: Tone; className?: string }) {
  const { icon: Icon, text } = TONES[tone];
  return <Icon aria-hidden className={clsx("size-4 shrink-0", text, className)} />;
}
