import { z } from "zod";
import { route } from "@/app/_server/route";
import { dismissAlert } from "@/lib/services/alerts/evaluate";
import { alertSchema, alertView } from "@/lib/services/alerts/view";
import { findAlert } from "@/lib/store/queries/alerts";

export const POST = route(
  {
    summary: "Close an alert by hand, on the record",
    roles: ["owner"],
    body: z.strictObject({ note: z.string().trim().max(1000).optional() }),
    response: alertSchema,
  },
  ({ store, params: { id = "" }, body, caller, now }) => {
    dismissAlert(store, id, { by: caller.name, note: body.note }, now);
    return alertView(findAlert(store.db, id));
  },
);
