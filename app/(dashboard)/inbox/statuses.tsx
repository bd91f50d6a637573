import { Badge } from "@/app/_components/badge";
import type { Tone } from "@/app/_components/tone";
import type { DraftStatus } from "@/lib/gate/api";

export const STATUSES: Record<DraftStatus, { tone: Tone; label: string; sentence: string }> = {
  pending: { tone: "info", label: "Waiting", sentence: "Waiting for the owner." },
  rejected: { tone: "neutral", label: "Rejected", sentence: "Rejected. It cannot be sent." },
  withdrawn: { tone: "neutral", label: "Withdrawn", sentence: "Withdrawn without a decision." },
  drill: { tone: "neutral", label: "Drill", sentence: "Approved, but it was a drill. Nothing was sent." },
  approved: { tone: "info", label: "Approved", sentence: "Approved. The agent may send it once." },
  expired: { tone: "warn", label: "Expired", sentence: "Approved, but not sent in time. It must be proposed again." },
  redeemed: {
    tone: "good",
    label: "Redeemed",
    sentence: "The agent spent the token, to send it by its own transport.",
  },
  sending: { tone: "info", label: "Sending", sentence: "The transport has it, and has not answered yet." },
  sent: { tone: "good", label: "Sent", sentence: "Sent." },
  failed: { tone: "bad", label: "Failed", sentence: "It was not delivered. The gate does not try again." },
  unknown: { tone: "warn", label: "Unknown", sentence: "It may have left. Check before it is proposed again." },
};

export function StatusBadge({ status }: { status: DraftStatus }) {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}
