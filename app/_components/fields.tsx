import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  /** Applies to the whole field, label included. */
  className?: string;
}

/** A labelled input. */
export function Input({ label, hint, hideLabel, className, ...rest }: FieldProps & ComponentProps<"input">) {
  return <Field {...{ label, hint, hideLabel, className }}>{(control) => <input {...rest} {...control} />}</Field>;
}

/** A labelled text area. */
export function Textarea({ label, hint, hideLabel, className, ...rest }: FieldProps & ComponentProps<"textarea">) {
  return (
    <Field {...{ label, hint, hideLabel, className }}>
      {(control) => <textarea rows={3} {...rest} {...control} />}
    </Field>
  );
}

/** A labelled select; its children are options. */
export function Select({ label, hint, hideLabel, className, ...rest }: FieldProps & ComponentProps<"select">) {
  return <Field {...{ label, hint, hideLabel, className }}>{(control) => <select {...rest} {...control} />}</Field>;
}

/** A checkbox, or a radio button with `type="radio"`, with its label beside it. */
export function Choice({ label, hint, ...rest }: { label: ReactNode; hint?: ReactNode } & ComponentProps<"input">) {
  return (
    <label className="flex cursor-pointer items-start gap-2 py-0.5">
      <input type="checkbox" {...rest} className="mt-[3px] size-4 shrink-0 accent-ink" />
      <span className="min-w-0">
        {label}
        {hint && <span className="block text-muted text-sm">{hint}</span>}
      </span>
    </label>
  );
}

/** Why something failed, announced as it appears. Draws nothing without a message. */
export function ErrorText({ children }: { children?: ReactNode }) {
  if (!children) return null;
  return (
    <p role="alert" className="wrap-anywhere basis-full whitespace-pre-wrap text-bad text-sm">
      {children}
    </p>
  );
}

interface Control {
  id: string;
  className: string;
  "aria-describedby"?: string;
}

function Field({
  label,
  hint,
  hideLabel,
  className,
  children,
}: FieldProps & { children: (control: Control) => ReactNode }) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "font-medium text-sm"}>
        {label}
      </label>
      {children({ id, className: "control", "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
