"use client";

import { count } from "@/lib/base/format";
import { ButtonLink } from "./button";
import { useHrefWith } from "./url-state";

/** Previous and next for a long list, kept in the URL as `page` (from 1). Draws nothing when one page holds it all. */
export function Pager({ page, size, total }: { page: number; size: number; total: number }) {
  const hrefWith = useHrefWith();
  if (total <= size) return null;
  const [first, last, all] = [(page - 1) * size + 1, Math.min(page * size, total), total].map(count);
  return (
    <div className="flex items-center gap-2">
      <p className="mr-auto text-muted text-sm">{`${first}–${last} of ${all}`}</p>
      {page > 1 && <ButtonLink href={hrefWith({ page: String(page - 1) })}>Previous</ButtonLink>}
      {page * size < total && <ButtonLink href={hrefWith({ page: String(page + 1) })}>Next</ButtonLink>}
    </div>
  );
}
