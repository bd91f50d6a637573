"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";
import { Progress } from "@/app/_components/figures";
import { refreshSafely } from "@/app/_components/session";

const REFRESH_MS = 1500;

interface RunProgressProps {
  done: number;
  asking: number;
  total: number;
  /** No more are being sent. Those that are with the checker will still be answered. */
  stopped: boolean;
}

/** Refreshes the page for as long as an answer can come, each time after the last refresh has ended. */
export function RunProgress({ done, asking, total, stopped }: RunProgressProps) {
  const router = useRouter();
  const [refreshing, startRefresh] = useTransition();
  const isAtRest = stopped && asking === 0;
  useEffect(() => {
    if (refreshing || isAtRest) return;
    const refresh = () => startRefresh(() => router.refresh());
    const timer = setInterval(() => refreshSafely({ refresh }), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refreshing, isAtRest, router]);
  return (
    <div className="flex items-center gap-3 text-sm">
      <span className="shrink-0">{`${done} of ${total} answered${isAtRest ? ". The rest wait." : ""}`}</span>
      <Progress value={done} max={total} label="Canaries answered" tone="info" />
    </div>
  );
}
