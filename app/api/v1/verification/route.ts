import { route } from "@/app/_server/route";
import { verifyInWorker } from "@/lib/services/proof/verify-in-worker";

export const POST = route({ summary: "Verify the store now", roles: ["owner"] }, ({ store }) =>
  verifyInWorker(store.dir),
);
