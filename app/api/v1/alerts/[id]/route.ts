import { z } from "zod";
import { route } from "@/app/_server/route";
import { deliveriesOf, deliverySchema } from "@/lib/alerts/deliveries";
import { findAlert } from "@/lib/alerts/history";
import { alertSchema, alertView } from "@/lib/alerts/view";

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
