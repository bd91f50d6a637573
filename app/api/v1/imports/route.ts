import { z } from "zod";
import { route } from "@/app/_server/route";
import { importView, listPage } from "@/lib/model/imports";
import { listImports } from "@/lib/store/imports/imports";

export const GET = route(
  {
    summary: "List imports, newest first",
    roles: ["auditor"],
    query: listPage.extend({ source: z.string().optional() }),
    response: z.object({ imports: z.array(importView), total: z.int() }),
  },
  ({ store, query, now }) => listImports(store.db, query, now),
);
