import { z } from "zod";
import { route } from "@/app/_server/route";
import { importName } from "@/lib/model/imports";
import { importsToReload, retractImport } from "@/lib/store/imports/retract";

export const POST = route(
  {
    summary: "Take a wrong import out of the figures, on the record",
    roles: ["owner"],
    body: z.strictObject({ reason: z.string().max(2000) }),
    response: z.object({
      import: z.string(),
      retracted: z.int(),
      reload: z.array(importName).describe("Later imports that held duplicates, and may need loading again"),
    }),
  },
  ({ store, params: { id = "" }, body: { reason }, caller, now }) => ({
    import: id,
    retracted: retractImport(store.db, { import: id, reason, by: caller.name }, now),
    reload: importsToReload(store.db, id),
  }),
);
