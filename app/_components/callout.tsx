import clsx from "clsx";
import type { ReactNode } from "react";
import { ToneIcon } from "./badge";
import { Actions } from "./section";
import { TONES, type Tone } from "./tone";

interface CalloutProps {
  tone: Tone;
  title?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A state that deserves a sentence, with its next step in `actions`. */
export function Callout({ tone, title, actions, children }: CalloutProps) {
  return (
    <div className={clsx("flex break-inside-avoid gap-2.5 rounded-lg border px-3.5 py-2.5", TONES[tone].box)}>
      <ToneIcon tone={tone} className="mt-[3px]" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <div className="wrap-anywhere min-w-0 flex-1 basis-64">
          {title && <p className="font-semibold">{title}</p>}
          {children && <div className={clsx(title && "text-muted")}>{children}</div>}
        </div>
        {actions && <Actions>{actions}</Actions>}
      </div>
    </div>
  );
}
