"use client";

import { usePathname, useRouter } from "next/navigation";
import { useEffect, useRef } from "react";
import { renewCookie } from "../session";

const FRESH_MS = 60_000;

/** Next keeps a layout as first drawn. This redraws old banners and counts on a move, or on coming back to the tab. It also keeps the cookie from running out. */
export function KeepFresh() {
  const router = useRouter();
  const path = usePathname();
  const drawn = useRef(Date.now());

  useEffect(() => {
    void renewCookie();
    const timer = setInterval(() => document.hidden || renewCookie(), FRESH_MS);
    return () => clearInterval(timer);
  }, []);

  useEffect(() => {
    async function refreshIfOld() {
      if (document.hidden || Date.now() - drawn.current < FRESH_MS) return;
      drawn.current = Date.now();
      await renewCookie();
      router.refresh();
    }
    void refreshIfOld();
    document.addEventListener("visibilitychange", refreshIfOld);
    return () => document.removeEventListener("visibilitychange", refreshIfOld);
  }, [router, path]);

  return null;
}
