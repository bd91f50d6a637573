import { z } from "zod";
import { route } from "@/app/_server/route";
import { findImport } from "@/lib/store/imports/imports";
import { dismissRefusedRows } from "@/lib/store/imports/refused-rows";

export const POST = route(
  { summary: "Drop an import's refused rows", roles: ["owner"], response: z.object({ dismissed: z.int() }) },
  ({ store: { db }, params: { id = "" }, now }) => ({ dismissed: dismissRefusedRows(db, findImport(db, id, now).id) }),
);
