import { X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ToneIcon } from "@/app/_components/badge";
import { stateTone } from "@/app/_components/pair-state";
import { count } from "@/lib/base/format";
import type { PairsQuery } from "@/lib/figures/wording/list";
import { STATE_NAMES, STATES } from "@/lib/model/catalogue/states";
import type { PairReport } from "@/lib/model/report";

/** This page's address with some parameters changed. */
export type HrefWith = (changes: Record<string, string | undefined>) => string;

/** How many pairs are in each state. Each count filters to its pairs. */
export function StateFilter({ rows, query, hrefWith }: { rows: PairReport[]; query: PairsQuery; hrefWith: HrefWith }) {
  return (
    <nav aria-label="State" className="flex flex-wrap gap-1.5">
      {query.checker !== undefined && (
        <Chip current href={hrefWith({ checker: undefined })}>
          Checked by {query.checker} <X aria-label="Clear" className="size-3.5 shrink-0" />
        </Chip>
      )}
      <Chip href={hrefWith({ show: undefined })} current={!query.show}>
        All <span className="text-muted">{count(rows.length)}</span>
      </Chip>
      {STATE_NAMES.map((state) => {
        const total = rows.filter((row) => row.state === state).length;
        if (total === 0 && state !== query.show) return null;
        return (
          <Chip key={state} href={hrefWith({ show: state })} current={state === query.show}>
            <ToneIcon tone={stateTone(state)} className="size-3.5!" />
            {STATES[state].title} <span className="text-muted">{count(total)}</span>
          </Chip>
        );
      })}
    </nav>
  );
}

function Chip({ href, current, children }: { href: string; current: boolean; children: ReactNode }) {
  return (
    <Link
      href={href}
      scroll={false}
      prefetch={false}
      aria-current={current || undefined}
      className="wrap-anywhere flex min-h-7 pointer-coarse:min-h-9 items-center gap-1.5 rounded-full border bg-surface px-2.5 text-sm hover:border-line-strong aria-[current]:border-ink aria-[current]:font-medium"
    >
      {children}
    </Link>
  );
}
