"use client";

import { usePathname, useSearchParams } from "next/navigation";

/** Gives this page's address with some parameters changed (empty removes one), back on the first page of any list. */
export function useHrefWith(): (changes: Record<string, string | undefined>) => string {
  const path = usePathname();
  const current = useSearchParams();
  return (changes) => {
    const params = new URLSearchParams(current);
    for (const [name, value] of Object.entries({ page: undefined, cursor: undefined, ...changes })) {
      if (value) params.set(name, value);
      else params.delete(name);
    }
    return params.size > 0 ? `${path}?${params}` : path;
  };
}
