import { useEffect, useSyncExternalStore } from "react";

/** Longer than the gap in a double click or a double tap. */
const SETTLE_MS = 500;

let holds = 0;
const listeners = new Set<() => void>();

function addHolds(more: number): void {
  holds += more;
  for (const listener of listeners) listener();
}

/** Holds every action on the page, until a moment after the function that it gives is called. */
export function holdActions(): () => void {
  addHolds(1);
  return () => void setTimeout(() => addHolds(-1), SETTLE_MS);
}

/**
 * True while an action's result is being drawn, and for a moment after. Lists shift and buttons change their meaning
 * then, so a press can only have been meant for what was there before.
 */
export function useActionsHeld(): boolean {
  // Adding the same listener again does nothing, and one serves the whole page.
  useEffect(() => window.addEventListener("keydown", ignoreHeldEnter), []);
  return useSyncExternalStore(
    subscribe,
    () => holds > 0,
    () => false,
  );
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Held down, Enter would press a button or submit a form again and again. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}
