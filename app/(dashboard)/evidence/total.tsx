"use client";

import { useEffect, useState } from "react";
import { count, counted } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";

const COUNTED_UNASKED = 100_000;

/** The size of a large result. It is counted once the page has arrived, so the page costs the same at any size. */
export function Total({ filter, over }: { filter: EvidenceFilter; over: number }) {
  const [total, setTotal] = useState<{ count: number; exact: boolean }>();
  const [wantsAll, setWantsAll] = useState(false);
  const url = href("/api/v1/events/count", { ...filter, most: wantsAll ? undefined : COUNTED_UNASKED });

  useEffect(() => {
    const leaving = new AbortController();
    fetch(url, { signal: leaving.signal })
      .then(async (response) => response.ok && setTotal(await response.json()))
      // "More than" stays true.
      .catch(() => {});
    return () => leaving.abort();
  }, [url]);

  if (total?.exact) return counted(total.count, "event");
  return (
    <>
      More than {count(total?.count ?? over)} events{" "}
      {total && (
        <button type="button" onClick={() => setWantsAll(true)} className="link font-normal text-sm">
          {wantsAll ? "Counting…" : "Count them all"}
        </button>
      )}
    </>
  );
}
