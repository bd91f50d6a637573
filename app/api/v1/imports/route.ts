import { z } from "zod";
import { route } from "@/app/_server/route";
import { listImports } from "@/lib/ingest/imports";
import { importView, listPage } from "@/lib/ingest/views";

export const GET = route(
  {
    summary: "List imports, newest first",
    roles: ["auditor"],
    query: listPage.extend({ source: z.string().optional() }),
    response: z.object({ imports: z.array(importView), total: z.int() }),
  },
  ({ store, query, now }) => listImports(store.db, query, now),
);
