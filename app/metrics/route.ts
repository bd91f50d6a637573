import { route } from "@/app/_server/route";
import { metrics } from "@/lib/services/alerts/metrics";

export const GET = route(
  { summary: "Gauges for Prometheus", roles: ["auditor"] },
  ({ store, now }) =>
    new Response(metrics(store, now), { headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" } }),
);
