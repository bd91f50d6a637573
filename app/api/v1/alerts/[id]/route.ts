import { z } from "zod";
import { route } from "@/app/_server/route";
import { alertSchema, alertView } from "@/lib/services/alerts/view";
import { findAlert } from "@/lib/store/queries/alerts";
import { deliveriesOf, deliverySchema } from "@/lib/store/work/outbox";

export const GET = route(
  {
    summary: "One alert, with its events and deliveries",
    roles: ["auditor"],
    response: alertSchema.extend({ events: z.array(z.int()), deliveries: z.array(deliverySchema) }),
  },
  ({ store: { db }, params }) => {
    const alert = findAlert(db, params.id ?? "");
    return { ...alertView(alert), events: alert.events.map(({ seq }) => seq), deliveries: deliveriesOf(db, alert.id) };
  },
);
