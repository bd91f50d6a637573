import { VolumeOff } from "lucide-react";
import type { Concern } from "@/lib/pairs/concern";
import { CONCERN_LABELS } from "@/lib/pairs/wording";
import { Badge } from "./badge";
import type { Tone } from "./tone";

export const CONCERN_TONES: Record<Concern, Tone> = {
  rubber_stamp: "bad",
  breach: "bad",
  indiscriminate: "warn",
  overclaimed: "warn",
  undecided: "warn",
  below: "warn",
  silent: "warn",
  unclaimed: "unknown",
  insufficient: "unknown",
  dormant: "unknown",
  ok: "good",
};

/** A pair's concern, or its bare floor status: every status is also a concern. */
export function PairState({ state }: { state: Concern }) {
  return (
    <Badge tone={CONCERN_TONES[state]} icon={state === "silent" ? VolumeOff : undefined}>
      {CONCERN_LABELS[state]}
    </Badge>
  );
}
