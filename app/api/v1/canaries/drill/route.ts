import { route } from "@/app/_server/route";
import { startDrill } from "@/lib/services/canaries/drill";
import { pairRequest } from "@/lib/services/canaries/start-run";

export const POST = route(
  { summary: "Ready a harmless drill for a pipeline's next pull", roles: ["owner"], body: pairRequest },
  ({ store, body, now }) => startDrill(store, body, now),
);
