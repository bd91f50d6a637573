import { download } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { writeBundle } from "@/lib/bundle/write";
import { requestedWindow, windowQuery } from "@/lib/time/window";

export const GET = route(
  { summary: "Download an evidence bundle", roles: ["auditor"], query: windowQuery.strict() },
  async ({ store, caller, query, now }) => {
    // Records any edit to the config, since the bundle takes it from the ledger.
    store.config();
    const { zip, window } = await writeBundle(store.db, requestedWindow(query), now, caller.name);
    return download(zip, `dissent-${window.from}-to-${window.to}.zip`, "application/zip");
  },
);
