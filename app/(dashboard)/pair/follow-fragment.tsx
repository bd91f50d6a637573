"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { isTab } from "./tabs";

/** Opens the tab that a link such as `#canaries` names. A browser never sends the fragment to the server. */
export function FollowFragment() {
  const router = useRouter();
  const query = useSearchParams();

  useEffect(() => {
    function follow() {
      const url = new URL(window.location.href);
      const tab = url.hash.slice(1);
      if (!isTab(tab) || url.searchParams.get("tab") === tab) return;
      url.searchParams.set("tab", tab);
      router.replace(url.href);
    }
    follow();
    window.addEventListener("hashchange", follow);
    return () => window.removeEventListener("hashchange", follow);
  }, [router, query]);

  return null;
}
