import { Badge } from "@/app/_components/badge";
import { levelName } from "@/lib/figures/wording/independence";
import type { Level } from "@/lib/model/config/axes";

const TONES = ["bad", "warn", "good"] as const;

/** An axis's level. A top level that is only `claimed` is not drawn as good. */
export function LevelBadge({ level, claimed }: { level: Level; claimed?: boolean }) {
  const tone = level === null ? "unknown" : claimed && level === 2 ? "neutral" : TONES[level];
  return <Badge tone={tone}>{levelName(level)}</Badge>;
}
