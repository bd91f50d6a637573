import { z } from "zod";
import { route } from "@/app/_server/route";
import { alertSchema, alertView } from "@/lib/services/alerts/view";
import { readAlerts } from "@/lib/store/queries/alerts";

export const GET = route(
  {
    summary: "List alerts, newest first",
    roles: ["auditor"],
    query: z.strictObject({ status: alertSchema.shape.status.optional() }),
    response: z.object({ alerts: z.array(alertSchema) }),
  },
  ({ store, query }) => {
    const alerts = readAlerts(store.db).map(alertView).reverse();
    return { alerts: alerts.filter(({ status }) => status === (query.status ?? status)) };
  },
);
