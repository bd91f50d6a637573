import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

interface Heading {
  title: ReactNode;
  description?: ReactNode;
  /** Buttons or pickers, set to the right of the title and left out of print. */
  actions?: ReactNode;
}

/** The page's one h1. The shell spaces a page's children, so return this and sections in a fragment. */
export function PageHeader({
  title,
  description,
  actions,
  back,
}: Heading & { back?: { href: string; label: string } }) {
  return (
    <header>
      {back && (
        <Link
          href={back.href}
          className="mb-1 -ml-1 inline-flex items-center py-0.5 text-muted text-sm hover:text-ink print:hidden"
        >
          <ChevronLeft aria-hidden className="size-4" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-72">
          <h1 className="wrap-anywhere font-semibold text-2xl tracking-tight">{title}</h1>
          {description && <div className="mt-1 max-w-3xl text-muted">{description}</div>}
        </div>
        {actions && <Actions>{actions}</Actions>}
      </div>
    </header>
  );
}

/** A titled part of a page (h2). It draws no box: put a Card, Table or Stats inside. */
export function Section({
  title,
  description,
  actions,
  id,
  children,
}: Heading & { id?: string; children?: ReactNode }) {
  return (
    <section id={id} className="flex min-w-0  flex-col gap-3">
      <div className="flex break-after-avoid flex-wrap items-end justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-56">
          <h2 className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</h2>
          {description && <div className="mt-0.5 max-w-3xl text-muted text-sm">{description}</div>}
        </div>
        {actions && <Actions>{actions}</Actions>}
      </div>
      {children}
    </section>
  );
}

/** A box, with an optional h3. `flush` drops the padding and rules a line between its children. */
export function Card({
  title,
  description,
  actions,
  flush,
  className,
  children,
}: Partial<Heading> & { flush?: boolean; className?: string; children: ReactNode }) {
  return (
    <div className={clsx("card min-w-0", flush ? "divide-y" : "flex break-inside-avoid flex-col gap-3 p-4", className)}>
      {title && (
        <div className={clsx("flex flex-wrap items-start justify-between gap-x-4 gap-y-2", flush && "px-4 py-3")}>
          <div className="min-w-0">
            <h3 className="wrap-anywhere font-semibold">{title}</h3>
            {description && <div className="text-muted text-sm">{description}</div>}
          </div>
          {actions && <Actions>{actions}</Actions>}
        </div>
      )}
      {children}
    </div>
  );
}

/** A wrapping row of buttons, left out of print. */
export function Actions({ children }: { children: ReactNode }) {
  return <div className="flex max-w-full flex-wrap items-center gap-2 print:hidden">{children}</div>;
}
