import type { ReactNode } from "react";

/** A list of Definitions: terms beside their values, and above them on a phone. */
export function Definitions({ children }: { children: ReactNode }) {
  return (
    <dl className="grid grid-cols-1 gap-x-6 sm:grid-cols-[fit-content(14rem)_minmax(0,1fr)] sm:gap-y-1.5">
      {children}
    </dl>
  );
}

/** One term and its value, inside Definitions. */
export function Definition({ term, children }: { term: ReactNode; children: ReactNode }) {
  return (
    <>
      <dt className="wrap-anywhere text-muted max-sm:text-xs max-sm:not-first:mt-2">{term}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </>
  );
}
