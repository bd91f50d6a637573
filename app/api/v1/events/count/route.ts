import { z } from "zod";
import { route } from "@/app/_server/route";
import { select } from "@/lib/figures/evidence/selection";
import { walkEvents } from "@/lib/services/evidence/list";
import { countQuery } from "@/lib/services/evidence/queries";

export const GET = route(
  {
    summary: "Count events, stopping once past `most`",
    roles: ["auditor"],
    query: countQuery,
    response: z.object({ count: z.int(), exact: z.boolean() }),
  },
  async ({ store, request, query: { most = Number.POSITIVE_INFINITY, ...filter }, now }) => {
    let count = 0;
    for await (const seqs of walkEvents(store.db, select(store.db, store.config(), filter, now))) {
      count += seqs.length;
      if (count > most || request.signal.aborted) return { count: Math.min(count, most), exact: false };
    }
    return { count, exact: true };
  },
);
