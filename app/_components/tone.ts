import {
  CircleCheck,
  CircleDashed,
  CircleMinus,
  Info,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";

/** What a colour may mean. `unknown` is for what was not checked or is stale; `neutral` is for no state at all. */
export type Tone = "bad" | "warn" | "good" | "info" | "unknown" | "neutral";

/** Each tone has a shape of its own, so that colour never stands alone. */
export const TONES: Record<Tone, { icon: LucideIcon; text: string; box: string; fill: string }> = {
  bad: { icon: OctagonAlert, text: "text-bad", box: "border-bad-line bg-bad-soft", fill: "bg-bad" },
  warn: { icon: TriangleAlert, text: "text-warn", box: "border-warn-line bg-warn-soft", fill: "bg-warn" },
  good: { icon: CircleCheck, text: "text-good", box: "border-good-line bg-good-soft", fill: "bg-good" },
  info: { icon: Info, text: "text-info", box: "border-info-line bg-info-soft", fill: "bg-info" },
  unknown: { icon: CircleDashed, text: "text-muted", box: "border-dashed border-line-strong", fill: "hatched" },
  neutral: { icon: CircleMinus, text: "text-muted", box: "border-line bg-sunken", fill: "bg-muted" },
};
