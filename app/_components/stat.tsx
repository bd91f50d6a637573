import clsx from "clsx";
import type { ReactNode } from "react";
import { ToneIcon } from "./badge";
import { TONES, type Tone } from "./tone";

/** A strip of Stats, which wraps to two across on a phone. */
export function Stats({ children }: { children: ReactNode }) {
  return <dl className="card flex break-inside-avoid flex-wrap overflow-hidden">{children}</dl>;
}

/** One headline figure, inside Stats. Give a tone only where the figure is a state. */
export function Stat({ label, value, hint, tone }: { label: string; value: ReactNode; hint?: ReactNode; tone?: Tone }) {
  return (
    <div className="-mt-px -ml-px min-w-0 flex-1 basis-40 border-t border-l px-4 py-3">
      <dt className="text-muted text-sm">{label}</dt>
      <dd className={clsx("flex items-center gap-1.5 font-semibold text-xl", tone && TONES[tone].text)}>
        {tone && <ToneIcon tone={tone} />}
        <span className="min-w-0">{value}</span>
      </dd>
      {hint && <dd className="mt-0.5 text-faint text-xs">{hint}</dd>}
    </div>
  );
}
