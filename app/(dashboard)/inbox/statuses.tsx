import { Badge } from "@/app/_components/badge";
import type { Tone } from "@/app/_components/tone";
import type { DraftStatus } from "@/lib/services/gate/api";
import type { Draft } from "@/lib/services/gate/read-draft";

interface Wording {
  tone: Tone;
  label: string;
  sentence: string;
}

const STATUSES: Record<DraftStatus, Wording> = {
  pending: { tone: "info", label: "Waiting", sentence: "Waiting for the owner." },
  rejected: { tone: "neutral", label: "Rejected", sentence: "Rejected. It cannot be sent." },
  withdrawn: { tone: "neutral", label: "Withdrawn", sentence: "Withdrawn. It cannot be sent." },
  drill: { tone: "neutral", label: "Drill", sentence: "Approved, but it was a drill. Nothing was sent." },
  approved: { tone: "info", label: "Approved", sentence: "Approved. The agent may send it once." },
  revoked: { tone: "neutral", label: "Revoked", sentence: "The approval was taken back. It cannot be sent." },
  expired: { tone: "warn", label: "Expired", sentence: "Approved, but not sent in time. It must be proposed again." },
  void: {
    tone: "warn",
    label: "Void",
    sentence:
      "Its approval came from a backup, and is void. It may have been sent since: check before it is proposed again.",
  },
  redeemed: {
    tone: "good",
    label: "Left to the agent",
    sentence: "The agent used the approval, to send it by its own transport.",
  },
  sending: { tone: "info", label: "Sending", sentence: "The transport has it, and has not answered yet." },
  sent: { tone: "good", label: "Sent", sentence: "Sent." },
  partly_sent: { tone: "warn", label: "Partly sent", sentence: "Sent to only some of its recipients." },
  failed: { tone: "bad", label: "Failed", sentence: "It was not delivered. The gate does not try again." },
  unknown: { tone: "warn", label: "Unknown", sentence: "It may have left. Check before it is proposed again." },
};

export function StatusBadge({ draft }: { draft: Pick<Draft, "status"> }) {
  const { tone, label } = wordingOf(draft);
  return <Badge tone={tone}>{label}</Badge>;
}

export function wordingOf({ status }: Pick<Draft, "status">): Wording {
  return STATUSES[status];
}
