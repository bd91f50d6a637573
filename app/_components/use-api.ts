"use client";

import { useRouter } from "next/navigation";
import { useEffect, useRef, useState, useTransition } from "react";
import { holdActions, useActionsHeld } from "./second-press";
import { renewCookie, sessionHeaders, signInAgain } from "./session";

/**
 * POSTs JSON to one of our routes and refreshes the page's data. `post` gives the answer, or undefined after setting
 * `error`. Pass `{ refresh: false }` where the page is about to be left. Ignore a press while `pending`, which is also
 * true just after any other action on the page, unless this one is `urgent`.
 */
export function useApi({ urgent = false } = {}) {
  const router = useRouter();
  const [posting, setPosting] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [error, setError] = useState<string>();
  const isHeld = useActionsHeld();
  const isSending = useRef(false);
  useEffect(() => (refreshing ? holdActions() : undefined), [refreshing]);

  async function post<Answer = unknown>(path: string, body: unknown = {}, { refresh = true } = {}) {
    if (isSending.current) return undefined;
    isSending.current = true;
    setPosting(true);
    setError(undefined);
    // With a cookie that has run out, the refresh would leave the page, and a secret that it shows only once.
    const [outcome] = await Promise.all([send<Answer>(path, body), refresh && renewCookie()]);
    isSending.current = false;
    setPosting(false);
    if ("error" in outcome) {
      setError(outcome.error);
      return undefined;
    }
    const release = holdActions();
    if (refresh) startRefresh(() => router.refresh());
    release();
    return outcome.answer;
  }

  return { post, pending: posting || refreshing || (isHeld && !urgent), error };
}

async function send<Answer>(path: string, body: unknown): Promise<{ answer: Answer } | { error: string }> {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "content-type": "application/json", ...sessionHeaders() },
      body: JSON.stringify(body),
    });
    const answer = await response.json().catch(() => ({}));
    if (response.ok) return { answer };
    if (response.status === 401 && path !== "/api/v1/session") {
      return { error: `Nothing was saved, since this browser is signed out. ${signInAgain()}` };
    }
    return { error: answer.error ?? `The server answered ${response.status}.` };
  } catch {
    return { error: "The server did not answer. Check that it is running, then reload to see whether this was saved." };
  }
}
