import { z } from "zod";
import { route } from "@/app/_server/route";
import { importName } from "@/lib/model/imports";
import { retractInTurns } from "@/lib/services/ingest/retract";
import { importsToReload } from "@/lib/store/imports/earlier-repeats";
import { runYielding } from "@/lib/store/imports/write-turns";

export const POST = route(
  {
    summary: "Take a wrong import out of the figures, on the record",
    roles: ["owner"],
    body: z.strictObject({ reason: z.string().max(2000) }),
    response: z.object({
      import: z.string(),
      retracted: z.int(),
      kept: z.int().describe("Those of them whose rows still count, since another import holds them too"),
      reload: z
        .array(importName)
        .describe("Later imports, made by an earlier version, that held duplicates, and may need loading again"),
    }),
  },
  async ({ store, params: { id = "" }, body: { reason }, caller, now }) => ({
    import: id,
    ...(await runYielding(store.db, retractInTurns(store.db, { import: id, reason, by: caller.name }, now))),
    reload: importsToReload(store.db, id),
  }),
);
