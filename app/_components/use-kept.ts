"use client";

import { useSyncExternalStore } from "react";

const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Keeps text for as long as this tab is open, so that Back and a reload lose nothing. Null forgets it. */
export function keep(name: string, text: string | null): void {
  if (text === null) sessionStorage.removeItem(`dissent-kept ${name}`);
  else sessionStorage.setItem(`dissent-kept ${name}`, text);
  for (const listener of listeners) listener();
}

export function useKept(name: string): string | null {
  return useSyncExternalStore(
    subscribe,
    () => sessionStorage.getItem(`dissent-kept ${name}`),
    () => null,
  );
}
