"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { listenForKeys } from "./keys";

const LOOK_AGAIN_MS = 15_000;

/** Makes the keys work, and looks for new drafts. */
export function Shortcuts() {
  const router = useRouter();

  useEffect(() => {
    const timer = setInterval(() => document.hidden || lookAgain(router), LOOK_AGAIN_MS);
    const stopListening = listenForKeys();
    return () => {
      clearInterval(timer);
      stopListening();
    };
  }, [router]);

  return null;
}

/** A refresh that fails would swap the page, and a half-typed reason, for the browser's error. */
export async function lookAgain(router: { refresh(): void }): Promise<void> {
  const health = await fetch("/api/health").catch(() => undefined);
  if (health?.ok) router.refresh();
}

export function Key({ children }: { children: string }) {
  return <kbd className="rounded border border-line-strong px-1 font-mono">{children}</kbd>;
}
