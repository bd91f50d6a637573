import { alertHref } from "@/lib/base/links";
import type { Notification } from "@/lib/model/notification";
import type { Alert, AlertEvent } from "@/lib/store/queries/alerts";
import { alertView, RESOLUTION_LABELS } from "./view";

/** The message that tells of one event of an alert. */
export function alertMessage(alert: Alert, event: AlertEvent, base: string): Notification {
  const { outcome, resolution, title, kind, severity, evidence } = event.data;
  const { summary, next } = event.text ?? {};
  const lead = resolution ? `${RESOLUTION_LABELS[resolution]}: ` : outcome === "repeated" ? "Again: " : "";
  const { page: _page, evidence: _evidence, ...fields } = alertView(alert);
  return {
    id: `${alert.id}_${event.seq}`,
    type: `alert.${outcome}`,
    at: event.at,
    title: lead + title,
    lines: [...(summary ? [summary] : []), ...(next ? [`Next: ${next}`] : [])],
    link: base + alertHref(alert.id),
    evidence: evidence && !resolution ? base + evidence : undefined,
    urgency: severity === "critical" && !resolution ? "high" : "normal",
    alert: { id: alert.id, kind, severity },
    data: { ...fields, summary: summary ?? null, next: next ?? null },
  };
}
