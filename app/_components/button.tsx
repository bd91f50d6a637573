import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { DownloadLink } from "./download";

export interface ButtonLook {
  /** `primary` at most once in a view; `danger` for what cannot be undone. */
  variant?: keyof typeof VARIANTS;
  small?: boolean;
  /** From a server component to ActionButton or Form, put the icon among the children instead. */
  icon?: LucideIcon;
}

const VARIANTS = {
  primary: "border-ink bg-ink text-canvas hover:opacity-85",
  secondary: "border-line-strong bg-surface hover:bg-sunken",
  ghost: "border-transparent text-muted hover:bg-sunken hover:text-ink",
  danger: "border-bad-line bg-surface text-bad hover:bg-bad-soft",
};

/** A button. Its type is `button` unless told. */
export function Button({
  variant,
  small,
  icon: Icon,
  className,
  children,
  ...rest
}: ButtonLook & ComponentProps<"button">) {
  return (
    <button type="button" {...rest} className={clsx(buttonClass({ variant, small }), className)}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A link that looks like a button. `download` is for routes that answer with a file. */
export function ButtonLink({
  href,
  download,
  label,
  icon: Icon,
  children,
  ...look
}: ButtonLook & { href: string; download?: boolean; label?: string; children?: ReactNode }) {
  const props = { href, "aria-label": label, className: buttonClass(look) };
  const content = (
    <>
      {Icon && <Icon aria-hidden />}
      {children}
    </>
  );
  return download ? (
    <DownloadLink {...props}>{content}</DownloadLink>
  ) : (
    <Link {...props} prefetch={false}>
      {content}
    </Link>
  );
}

/** The classes of a button, for an element that must be something else, such as a summary or a file input's label. */
export function buttonClass({ variant = "secondary", small }: ButtonLook = {}): string {
  return clsx(
    "inline-flex max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium text-sm transition-colors",
    "disabled:opacity-50 aria-disabled:opacity-50 print:hidden [&>svg]:size-3.5 [&>svg]:shrink-0",
    small ? "min-h-7 px-2 pointer-coarse:min-h-9" : "min-h-8 px-3 pointer-coarse:min-h-10",
    VARIANTS[variant],
  );
}
