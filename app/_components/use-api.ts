"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { sessionHeaders } from "./session";

/**
 * POSTs JSON to one of our routes and refreshes the page's data. `post` gives the answer, or undefined after setting
 * `error`. Pass `{ refresh: false }` for a preview that changes nothing.
 */
export function useApi() {
  const router = useRouter();
  const [posting, setPosting] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [error, setError] = useState<string>();

  async function post<Answer = unknown>(path: string, body: unknown = {}, { refresh = true } = {}) {
    setPosting(true);
    setError(undefined);
    const outcome = await send<Answer>(path, body);
    setPosting(false);
    if ("error" in outcome) {
      setError(outcome.error);
      return undefined;
    }
    if (refresh) startRefresh(() => router.refresh());
    return outcome.answer;
  }

  return { post, pending: posting || refreshing, error };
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
    return { error: answer.error ?? `The server answered ${response.status}.` };
  } catch {
    return { error: "The server did not answer. Check that it is running, then reload to see whether this was saved." };
  }
}
