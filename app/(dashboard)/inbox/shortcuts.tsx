"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { refreshSafely } from "@/app/_components/session";
import { listenForKeys } from "./keys";

const LOOK_AGAIN_MS = 15_000;

/** Makes the keys work, and looks for new drafts. */
export function Shortcuts() {
  const router = useRouter();

  useEffect(() => {
    const timer = setInterval(() => document.hidden || refreshSafely(router), LOOK_AGAIN_MS);
    const stopListening = listenForKeys();
    return () => {
      clearInterval(timer);
      stopListening();
    };
  }, [router]);

  return null;
}

export function Key({ children }: { children: string }) {
  return <kbd className="rounded border border-line-strong px-1 font-mono">{children}</kbd>;
}
