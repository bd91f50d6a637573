import { useEffect, useState } from "react";

/** Longer than the gap in a double click or a double tap. */
const SETTLE_MS = 700;

/** False for a moment after `shown` changes, when a press can only have been meant for what was there before. */
export function useSettled(shown: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(shown), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      setSettled(undefined);
    };
  }, [shown]);
  return settled === shown;
}
