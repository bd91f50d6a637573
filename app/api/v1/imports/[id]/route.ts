import { z } from "zod";
import { route } from "@/app/_server/route";
import { importView, listPage, refusedRow } from "@/lib/model/imports";
import { findImport } from "@/lib/store/imports/imports";
import { listRefusedRows } from "@/lib/store/imports/refused-rows";

export const GET = route(
  {
    summary: "Show an import's progress, counts and refused rows",
    roles: ["auditor"],
    query: listPage,
    response: importView.extend({ problems: z.array(refusedRow) }),
  },
  ({ store: { db }, params: { id = "" }, query, now }) => ({
    ...findImport(db, id, now),
    problems: listRefusedRows(db, id, query),
  }),
);
