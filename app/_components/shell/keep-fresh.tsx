"use client";

import { usePathname, useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { Callout } from "../callout";
import { isCutOff, refreshSafely, renewCookie, signInAgain } from "../session";

const FRESH_MS = 60_000;

/** Next keeps a layout as first drawn. This redraws old banners and counts on a move, or on coming back to the tab. It also keeps the cookie from running out. */
export function KeepFresh() {
  const router = useRouter();
  const path = usePathname();
  const drawn = useRef(Date.now());
  const [cutOff, setCutOff] = useState(false);

  useEffect(() => {
    void renewCookie();
    const timer = setInterval(async () => document.hidden || setCutOff(await isCutOff()), FRESH_MS);
    return () => clearInterval(timer);
  }, []);

  useEffect(() => {
    async function refreshIfOld() {
      if (document.hidden || Date.now() - drawn.current < FRESH_MS) return;
      drawn.current = Date.now();
      const isRedrawn = await refreshSafely(router);
      setCutOff(!isRedrawn);
      if (!isRedrawn) drawn.current = 0;
    }
    void refreshIfOld();
    document.addEventListener("visibilitychange", refreshIfOld);
    return () => document.removeEventListener("visibilitychange", refreshIfOld);
  }, [router, path]);

  if (!cutOff) return null;
  return (
    <div role="alert" className="sticky bottom-4 z-10 print:hidden">
      <Callout tone="warn" title="This page may be out of date">
        The server is not answering, or this browser is signed out. If it is signed out: {signInAgain()}
      </Callout>
    </div>
  );
}
