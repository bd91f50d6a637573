import { openRoute } from "@/app/_server/route";
import { ledgerSize } from "@/lib/ledger/read";

export const GET = openRoute({ summary: "Whether Dissent is working" }, ({ store }) => {
  ledgerSize(store.db);
  return { status: "ok" };
});
