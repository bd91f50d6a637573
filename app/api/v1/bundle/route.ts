import { download, headOnly } from "@/app/_server/download";
import { route } from "@/app/_server/route";
import { requestedWindow, windowQuery } from "@/lib/base/window";
import { writeBundle } from "@/lib/services/bundle/write";

export const GET = route(
  { summary: "Download an evidence bundle", roles: ["auditor"], query: windowQuery.strict() },
  async ({ store, request, caller, query, now }) => {
    const asked = requestedWindow(query);
    if (request.method === "HEAD") return headOnly("application/zip");
    // Records any edit to the config, since the bundle takes it from the ledger.
    const { zip, window } = await writeBundle(store.db, asked, now, caller.name);
    return download(zip, `dissent-${window.from}-to-${window.to}.zip`, "application/zip");
  },
);
