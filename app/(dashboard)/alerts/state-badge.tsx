import { Badge } from "@/app/_components/badge";
import { severityTone } from "@/app/_components/pair-state";
import { sentenceCase } from "@/lib/base/format";
import { RESOLUTION_LABELS } from "@/lib/services/alerts/view";
import type { Alert } from "@/lib/store/queries/alerts";

/** An open alert's severity, or how a closed one ended. */
export function StateBadge({ alert: { facts, closing } }: { alert: Alert }) {
  const resolution = closing?.data.resolution;
  if (!resolution) return <Badge tone={severityTone(facts.severity)}>{sentenceCase(facts.severity)}</Badge>;
  return <Badge tone={resolution === "recovered" ? "good" : "neutral"}>{RESOLUTION_LABELS[resolution]}</Badge>;
}
