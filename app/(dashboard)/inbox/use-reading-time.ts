import { useEffect, useRef } from "react";

/** Gives the milliseconds for which the component has been on a visible page. */
export function useReadingTime(): () => number {
  const clock = useRef<{ before: number; since?: number }>({ before: 0 });

  useEffect(() => {
    const mark = () => {
      clock.current = { before: elapsed(clock.current), since: document.hidden ? undefined : performance.now() };
    };
    mark();
    document.addEventListener("visibilitychange", mark);
    return () => document.removeEventListener("visibilitychange", mark);
  }, []);

  return () => Math.round(elapsed(clock.current));
}

function elapsed({ before, since }: { before: number; since?: number }): number {
  return before + (since === undefined ? 0 : performance.now() - since);
}
