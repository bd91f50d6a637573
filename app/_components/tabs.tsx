import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";

export interface Tab {
  href: string;
  label: ReactNode;
  current: boolean;
}

/** A row of links, of which one is current: for views and filters that live in the URL. `scroll` follows their fragments. */
export function Tabs({ label, tabs, scroll = false }: { label: string; tabs: Tab[]; scroll?: boolean }) {
  return (
    <nav aria-label={label} className="flex w-fit max-w-full flex-wrap gap-0.5 rounded-lg bg-sunken p-0.5 print:hidden">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={scroll}
          prefetch={false}
          aria-current={tab.current ? "true" : undefined}
          className={clsx(
            "inline-flex min-h-7 items-center gap-1.5 rounded-md border px-2.5 font-medium text-sm pointer-coarse:min-h-9",
            tab.current ? "border-line-strong bg-surface" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
