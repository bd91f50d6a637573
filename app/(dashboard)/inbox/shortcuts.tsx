"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

const LOOK_AGAIN_MS = 15_000;

/**
 * Makes `aria-keyshortcuts` work, and looks for new drafts. A key follows a link but only focuses a button, so that a
 * stray key approves nothing.
 */
export function Shortcuts() {
  const router = useRouter();

  useEffect(() => {
    const timer = setInterval(async () => {
      if (document.hidden) return;
      // A refresh that fails would swap the page, and a half-typed reason, for the browser's error.
      const health = await fetch("/api/health").catch(() => undefined);
      if (health?.ok) router.refresh();
    }, LOOK_AGAIN_MS);
    document.addEventListener("keydown", onKey);
    return () => {
      clearInterval(timer);
      document.removeEventListener("keydown", onKey);
    };
  }, [router]);

  return null;
}

function onKey(event: KeyboardEvent): void {
  if (event.target instanceof HTMLInputElement) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/i.test(event.key)) return;
  const control = document.querySelector<HTMLElement>(`main [aria-keyshortcuts="${event.key.toUpperCase()}"]`);
  if (!control) return;
  event.preventDefault();
  if (control instanceof HTMLAnchorElement) control.click();
  else control.focus();
}

export function Key({ children }: { children: string }) {
  return <kbd className="rounded border border-line-strong px-1 font-mono">{children}</kbd>;
}
