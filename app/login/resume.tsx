"use client";

import { type ReactNode, useEffect, useState } from "react";
import { renewCookie } from "@/app/_components/session";

const LAST_TRIED = "dissent-resumed";

/** Takes a browser that is still signed in back to the page it asked for. Any other is shown `children`. */
export function Resume({ next, children }: { next: string; children: ReactNode }) {
  const [signedOut, setSignedOut] = useState(false);

  useEffect(() => {
    // Sent back at once, the browser is not keeping the cookie, and trying again would never end.
    const isLooping = Math.abs(Date.now() - Number(sessionStorage.getItem(LAST_TRIED))) < 2000;
    sessionStorage.setItem(LAST_TRIED, String(Date.now()));
    void renewCookie().then((renewed) =>
      renewed && !isLooping ? window.location.replace(ownPage(next)) : setSignedOut(true),
    );
  }, [next]);

  return signedOut ? children : <p className="text-muted">Checking whether this browser is signed in…</p>;
}

/** Anyone can write a link to this page, so it leads only to another page of ours, and to no download. */
function ownPage(next: string): string {
  const { origin } = window.location;
  const url = new URL(origin + (next.startsWith("/") ? next : "/"));
  url.searchParams.delete("_rsc");
  return /^\/(api|login)\b/.test(url.pathname) ? origin : url.href;
}
