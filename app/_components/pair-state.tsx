import { VolumeOff } from "lucide-react";
import type { State, StateKind } from "@/lib/model/catalogue/states";
import { STATES } from "@/lib/model/catalogue/states";
import { Badge } from "./badge";
import type { Tone } from "./tone";

const SEVERITY_TONES: Record<StateKind["severity"], Tone> = {
  critical: "bad",
  serious: "warn",
  warning: "warn",
  unknown: "unknown",
  neutral: "neutral",
  good: "good",
};

export function severityTone(severity: StateKind["severity"]): Tone {
  return SEVERITY_TONES[severity];
}

export function stateTone(state: State): Tone {
  return SEVERITY_TONES[STATES[state].severity];
}

export function PairState({ state }: { state: State }) {
  return (
    <Badge tone={stateTone(state)} icon={state === "silent" ? VolumeOff : undefined}>
      {STATES[state].title}
    </Badge>
  );
}
