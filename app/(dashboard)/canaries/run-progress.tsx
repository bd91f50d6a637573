"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";
import { Progress } from "@/app/_components/figures";

const REFRESH_MS = 1500;

/** Refreshes the page for as long as it is shown, each time after the last refresh has ended. */
export function RunProgress({ done, total }: { done: number; total: number }) {
  const router = useRouter();
  const [refreshing, startRefresh] = useTransition();
  useEffect(() => {
    if (refreshing) return;
    const timer = setTimeout(() => startRefresh(() => router.refresh()), REFRESH_MS);
    return () => clearTimeout(timer);
  }, [refreshing, router]);
  return (
    <div className="flex items-center gap-3 text-sm">
      <span className="shrink-0">{`${done} of ${total} answered`}</span>
      <Progress value={done} max={total} label="Canaries answered" tone="info" />
    </div>
  );
}
