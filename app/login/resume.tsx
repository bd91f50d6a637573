"use client";

import { useEffect, useState } from "react";
import { renewCookie } from "@/app/_components/session";
import { keepDestination, takeDestination } from "./destination";
import { WayIn } from "./way-in";

const LAST_TRIED = "dissent-resumed";

/** Takes a browser that is still signed in back to the page it asked for. Any other goes there once it has signed in. */
export function Resume({ next }: { next: string }) {
  const [signedOut, setSignedOut] = useState(false);

  useEffect(() => {
    keepDestination(next);
    // Sent back at once, the browser is not keeping the cookie, and trying again would never end.
    const isLooping = Math.abs(Date.now() - Number(sessionStorage.getItem(LAST_TRIED))) < 2000;
    sessionStorage.setItem(LAST_TRIED, String(Date.now()));
    void renewCookie().then((renewed) =>
      renewed && !isLooping ? window.location.replace(takeDestination()) : setSignedOut(true),
    );
  }, [next]);

  return signedOut ? <WayIn /> : <p className="text-muted">Checking whether this browser is signed in…</p>;
}
