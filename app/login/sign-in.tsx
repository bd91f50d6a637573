"use client";

import { useEffect, useState } from "react";
import { Button } from "@/app/_components/button";
import { ErrorText } from "@/app/_components/fields";
import { keepSession } from "@/app/_components/session";
import { useApi } from "@/app/_components/use-api";
import { takeDestination } from "./destination";

/** A button, so that a chat app's preview of the link cannot spend it. */
export function SignIn({ token }: { token: string }) {
  const { post, pending, error } = useApi();
  // A press before the script has loaded would be lost.
  const [ready, setReady] = useState(false);
  useEffect(() => setReady(true), []);

  async function signIn() {
    if (pending) return;
    const answer = await post<{ session: string; role: string }>("/api/v1/session", { token }, { refresh: false });
    if (!answer) return;
    keepSession(answer.session, answer.role);
    // Replacing the page keeps the token out of the history.
    window.location.replace(takeDestination());
  }

  return (
    <>
      <Button variant="primary" onClick={signIn} disabled={!ready} aria-disabled={pending}>
        Sign in
      </Button>
      <div className="empty:hidden">
        <ErrorText>{error}</ErrorText>
      </div>
    </>
  );
}
