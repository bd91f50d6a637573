"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { refreshSafely } from "@/app/_components/session";

const EVERY_MS = 1000;

/** Redraws the page for as long as it is on it. */
export function KeepFresh() {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(() => refreshSafely(router), EVERY_MS);
    return () => clearInterval(timer);
  }, [router]);
  return null;
}
