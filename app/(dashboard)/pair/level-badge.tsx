import { Badge } from "@/app/_components/badge";
import type { Level } from "@/lib/model/config/axes";

const LEVELS = [
  { tone: "bad", word: "shared" },
  { tone: "warn", word: "partial" },
  { tone: "good", word: "separate" },
] as const;

export function levelName(level: Level): string {
  return level === null ? "unknown" : `${level} ${LEVELS[level].word}`;
}

/** An axis's level. A top level that is only `claimed` is not drawn as good. */
export function LevelBadge({ level, claimed }: { level: Level; claimed?: boolean }) {
  const tone = level === null ? "unknown" : claimed && level === 2 ? "neutral" : LEVELS[level].tone;
  return <Badge tone={tone}>{levelName(level)}</Badge>;
}
