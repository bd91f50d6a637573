import { Badge } from "@/app/_components/badge";
import type { Alert } from "@/lib/alerts/history";
import { RESOLUTION_LABELS } from "@/lib/alerts/view";
import { kindName } from "@/lib/review/entries";

/** An open alert's severity, or how a closed one ended. */
export function StateBadge({ alert: { facts, closing } }: { alert: Alert }) {
  const resolution = closing?.data.resolution;
  if (!resolution)
    return <Badge tone={facts.severity === "critical" ? "bad" : "warn"}>{kindName(facts.severity)}</Badge>;
  return <Badge tone={resolution === "recovered" ? "good" : "neutral"}>{RESOLUTION_LABELS[resolution]}</Badge>;
}
